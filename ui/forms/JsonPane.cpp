#include "ui/forms/JsonPane.h"

#include "ui/forms/JsonText.h"
#include "ui/forms/NoteText.h"
#include "ui/viewers/TextView.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace mcpdesk::ui {

JsonPane::JsonPane() : m_text(named(new JsonText, Tr::tr("The value as JSON"))), m_note(hint())
{
    m_text->setObjectName("/json");
    m_note->setObjectName("/json/note");
    setLayout(column({{m_text, 1}, m_note}, space::xs));
    setFocusProxy(m_text);
    m_note->hide();
    connect(m_text, &JsonText::valueEdited, this, &JsonPane::edited);
    connect(m_text, &JsonText::readabilityChanged, this, &JsonPane::readabilityChanged);
    connect(m_text, &JsonText::outgrown, this, [this](const json::Value &value) {
        showValue(value);
        emit edited(value);
    });
}

void JsonPane::showValue(const json::Value &value)
{
    const bool isEditable = JsonText::canShow(value);
    m_text->showValue(isEditable ? value : json::Value());
    m_text->setVisible(isEditable);
    if (!isEditable && !m_oversize) {
        m_oversize = new TextView;
        static_cast<QBoxLayout *>(layout())->insertWidget(0, m_oversize, 1);
    }
    if (m_oversize) {
        m_oversize->setJson(isEditable ? json::Value() : value);
        m_oversize->setVisible(!isEditable);
    }
}

void JsonPane::showReport(const schema::Report &report)
{

    QStringList lines;
    for (const schema::Problem &finding : report.isValid() ? report.warnings : report.problems)
        lines += finding.toString();

    if (m_text->isHidden())
        lines.prepend(Tr::tr("This value is too large to edit as text. Edit its fields instead."));
    m_note->setText(noteText(lines));
    m_note->setColor(report.isValid() ? Color::Warning : Color::Danger);
    m_note->setVisible(!lines.isEmpty());
    setInvalid(m_text, !report.isValid());
}

QString JsonPane::text() const
{
    return m_text->exactText();
}

void JsonPane::setText(const QString &text)
{
    m_text->selectAll();
    m_text->insertPlainText(text);
}

std::optional<schema::Problem> JsonPane::unreadable() const
{
    if (m_text->unreadable().isEmpty())
        return std::nullopt;
    return schema::Problem{{}, "json", m_text->unreadable()};
}

} // namespace mcpdesk::ui

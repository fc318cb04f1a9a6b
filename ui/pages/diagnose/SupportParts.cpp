#include "ui/pages/diagnose/SupportParts.h"

#include "app/assistants/Preset.h"
#include "ui/viewers/SaveFile.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QComboBox>

namespace mcpdesk::ui {

QLayout *underControls(QBoxLayout *controls, QWidget *content)
{
    return column({padded(controls, space::m, space::s), divider(), {content, 1}}, 0);
}

QWidget *listWithDetails(const QString &name, QWidget *list, QBoxLayout *details)
{
    return splitter(name, Qt::Horizontal, {list, scrolling(widgetOf(padded(column({details, Stretch{}}))))},
                    {620, 420});
}

void addDetail(QBoxLayout *details, const QString &title, const QString &text)
{
    constexpr qsizetype longestDetail = 4000;
    if (!text.isEmpty())
        details->addLayout(column({caption(title), (new Label(text.left(longestDetail)))->wrapped()->selectable()}, 2));
}

QLayout *copyableField(QLineEdit *field, const QString &name)
{
    field->setReadOnly(true);
    field->setCursorPosition(0);
    return row({{named(field, name), 1}, copyButton(Tr::tr("Copy: %1").arg(name), [field] { return field->text(); })});
}

QComboBox *assistantChoice(const QString &name, const QString &anyone)
{
    auto *choice = named(new QComboBox, name);
    choice->addItem(anyone);
    for (const assistants::Preset &assistant : assistants::assistants())
        choice->addItem(assistant.title, assistant.id);
    return choice;
}

void saveAsJson(QWidget *parent, const QString &suggestedName, const json::Value &value)
{
    saveFile(parent, suggestedName, [value] { return json::print(value, json::Layout::Indented) + '\n'; });
}

} // namespace mcpdesk::ui

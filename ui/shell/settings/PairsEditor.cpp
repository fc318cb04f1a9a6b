#include "ui/shell/settings/PairsEditor.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"

#include <QCheckBox>

namespace mcpdesk::ui {

PairsEditor::PairsEditor(Wording wording, const QList<store::Setting> &settings)
    : m_wording(std::move(wording)), m_layout(column({}, space::xs))
{
    const auto add = [this] {
        addRow({});
        m_rows.last().name->setFocus();
    };
    setLayout(column({m_layout, row({onClick(quietButton(m_wording.add, "plus"), this, add), Stretch{}})}, space::xs));
    for (const store::Setting &setting : settings)
        addRow(setting);
}

QList<store::Setting> PairsEditor::settings() const
{
    QList<store::Setting> typed;
    for (const Row &entry : m_rows) {
        if (!entry.name->text().trimmed().isEmpty() || !entry.value->text().isEmpty())
            typed.append({entry.name->text().trimmed(), entry.value->text(), entry.secret->isChecked()});
    }
    return typed;
}

void PairsEditor::addRow(const store::Setting &setting)
{
    const Row entry{named(dataField(setting.name, Tr::tr("Name")), m_wording.name),
                    named(dataField(setting.value, Tr::tr("Value")), m_wording.value), new QCheckBox(Tr::tr("Secret"))};
    connect(entry.secret, &QCheckBox::toggled, this,
            [entry](bool secret) { entry.value->setEchoMode(secret ? QLineEdit::Password : QLineEdit::Normal); });
    entry.secret->setChecked(setting.secret);
    entry.secret->setToolTip(Tr::tr("Keep the value in the keychain"));
    QToolButton *remove = iconButton("trash", Tr::tr("Remove"));
    QWidget *line = widgetOf(row({{entry.name, 1}, {entry.value, 1}, entry.secret, remove}, 6));
    onClick(remove, this, [this, entry, line] {
        m_rows.removeIf([&](const Row &other) { return other.name == entry.name; });
        line->deleteLater();
    });
    m_rows.append(entry);
    m_layout->addWidget(line);
}

} // namespace mcpdesk::ui

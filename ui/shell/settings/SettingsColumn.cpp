#include "ui/shell/settings/SettingsColumn.h"

#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace mcpdesk::ui {

SettingsGroup::SettingsGroup(const QString &title) : m_rows(column({}, 0))
{
    setLayout(column({new Label(title, Font::Strong), new Card(padded(m_rows, 1))}));
}

QWidget *SettingsGroup::addRow(const QString &name, const QString &hintText, QWidget *control)
{
    QWidget *input = control->focusProxy() ? control->focusProxy() : control;
    if (input->accessibleName().isEmpty() && input->focusPolicy() != Qt::NoFocus) {
        input->setAccessibleName(name);
        input->setAccessibleDescription(hintText);
    }
    auto *words = column({(new Label(name))->wrapped()}, 0);
    if (!hintText.isEmpty())
        words->addWidget(hint(hintText));
    QWidget *label = widgetOf(words);
    label->setFixedWidth(260);
    auto *line = padded(row({label, {control, 1}}, space::m), space::m, space::s);
    line->setAlignment(label, Qt::AlignVCenter);
    if (control->sizePolicy().horizontalPolicy() == QSizePolicy::Fixed)
        line->addStretch(1);
    QWidget *whole = widgetOf(m_rows->count() == 0 ? column({line}) : column({divider(), line}, 0));
    m_rows->addWidget(whole);
    return whole;
}

QWidget *settingsColumn(const QList<QWidget *> &groups)
{
    auto *all = padded(column({}, space::l), space::l, space::m);
    for (QWidget *group : groups)
        all->addWidget(group);
    all->addStretch(1);
    return scrolling(centered(widgetOf(all), 800));
}

} // namespace mcpdesk::ui

#include "ui/shell/settings/HelpPages.h"

#include "app/mcp/Protocol.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QAction>

namespace mcpdesk::ui {
namespace {

using KeyList = QList<std::pair<QString, QString>>;

QString keysText(const QKeySequence &keys)
{
    return keys.toString(QKeySequence::NativeText);
}

QLayout *keyGroup(const QString &title, const KeyList &keys)
{
    auto *rows = padded(column({}, 12));
    for (const auto &[text, key] : keys)
        rows->addLayout(row({{(new Label(text))->elided(), 1}, new Badge(key)}));
    return column({new Label(title, Font::Strong), new Card(rows), Stretch{}});
}

} // namespace

QWidget *makeShortcutList(const QList<QAction *> &actions)
{
    KeyList anywhere;
    for (const QAction *action : actions) {
        if (!action->shortcut().isEmpty())
            anywhere.append({action->iconText(), keysText(action->shortcut())});
    }
    const KeyList inPages{{Tr::tr("Run the tool, or answer a question"), keysText(Qt::CTRL | Qt::Key_Enter)},
                          {Tr::tr("Filter the list, or find in the text"), keysText(QKeySequence::Find)},
                          {Tr::tr("From the filter or the list to the form"), keysText(Qt::Key_Enter)},
                          {Tr::tr("Open a field's menu"), keysText(Qt::CTRL | Qt::Key_Period)},
                          {Tr::tr("Show a field's suggestions"), keysText(Qt::Key_Down)},
                          {Tr::tr("Move an item of a list up"), keysText(Qt::ALT | Qt::Key_Up)},
                          {Tr::tr("Move an item of a list down"), keysText(Qt::ALT | Qt::Key_Down)},
                          {Tr::tr("Go to a server's page"), keysText(Qt::CTRL | Qt::Key_1) + " … 9"},
                          {Tr::tr("Clear the filter, or close this page"), keysText(Qt::Key_Escape)}};
    auto *groups =
        row({{keyGroup(Tr::tr("Anywhere"), anywhere), 1}, {keyGroup(Tr::tr("In a page"), inPages), 1}}, space::l);
    return scrolling(centered(widgetOf(padded(groups, space::l)), 840));
}

QWidget *makeAboutPage()
{
    auto *about =
        column({Stretch{}, new IconLabel("mcpdesk", Color::Text, 56), Gap{space::s},
                new Label("MCP Desk " MCPDESK_VERSION, Font::Title),
                new Label(Tr::tr("A console for MCP servers, under the MIT licence.")),
                hint(Tr::tr("It speaks MCP %1, and runs on Qt %2.").arg(mcp::knownVersions().join(", "), qVersion())),
                Stretch{}});
    return centered(widgetOf(about), 400);
}

} // namespace mcpdesk::ui

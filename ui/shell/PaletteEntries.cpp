#include "ui/shell/PaletteEntries.h"

#include "ui/shell/MainWindow.h"
#include "ui/shell/ServerView.h"

namespace mcpdesk::ui {
namespace {

QList<PaletteEntry> pageEntries(MainWindow &window)
{
    QList<PaletteEntry> entries;
    const auto add = [&](const QString &id, const QString &title, const QString &detail, const QString &purpose = {}) {
        entries.append(
            PaletteEntry{title, detail, icon("arrow-right"), [&window, id] { window.showPage(id); }, purpose});
    };
    for (const Page &page : window.currentView() ? window.currentView()->offeredPages() : QList<Page>()) {
        add(page.id, page.title, Tr::tr("Page"));
        for (const Section &section : page.sections ? page.sections() : QList<Section>())
            add(page.id + '/' + section.id, section.title, page.title, section.purpose);
    }
    for (const DockPage &page : dockPages())
        add(page.id, page.title, Tr::tr("Dock"));
    return entries;
}

QList<PaletteEntry> toolEntries(MainWindow &window)
{
    QList<PaletteEntry> entries;
    const QIcon toolIcon = icon("tool");
    for (const Workspace::Entry &entry : window.workspace().entries()) {
        if (!entry.session || !entry.session->listed(mcp::ListKind::Tools))
            continue;
        const QString server = entry.server.name;
        QList<PaletteEntry> own;
        for (const QString &tool : entry.session->listed(mcp::ListKind::Tools)->names()) {
            own.append(PaletteEntry{tool, server, toolIcon, [&window, server, tool] {
                                        if (window.showServer(server))
                                            window.openTool(tool);
                                    }});
        }
        entries = entry.session == window.currentSession() ? own + entries : entries + own;
    }
    return entries;
}

} // namespace

QList<PaletteEntry> paletteEntries(MainWindow &window, const QList<QAction *> &actions)
{
    QList<PaletteEntry> entries;
    for (const Workspace::Entry &entry : window.workspace().entries()) {
        entries.append(PaletteEntry{entry.server.name, Tr::tr("Server"), icon("server"),
                                    [&window, server = entry.server] { window.openServer(server); },
                                    entry.server.shownAddress()});
    }
    entries += pageEntries(window);
    for (QAction *action : actions) {
        if (action->isEnabled())
            entries.append(PaletteEntry{action->iconText(), action->shortcut().toString(QKeySequence::NativeText),
                                        action->icon(), [action] { action->trigger(); }});
    }
    return entries + toolEntries(window);
}

} // namespace mcpdesk::ui

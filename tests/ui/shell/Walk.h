#pragma once

#include "tests/ui/shell/Notes.h"
#include "ui/shell/ServerView.h"
#include "ui/widgets/Labels.h"

namespace mcpdesk::test {

/// Shows every dock tab, page, section and sheet of the server on screen, in any language, and calls `inspect` once
/// each has stopped loading. The palette is open at the end.
inline void walkEveryPage(const Desktop &desktop, const std::function<void(const QString &name)> &inspect)
{
    ui::MainWindow &window = desktop.window();
    const auto arrive = [&](const QString &name) {
        desktop.settle();
        EVENTUALLY(!driving::visible<ui::Spinner>(window));
        inspect(name);
    };
    QStringList ids;
    for (const ui::DockPage &page : ui::dockPages())
        ids += page.id;
    for (const ui::Page &page : window.currentView()->offeredPages()) {
        if (!page.sections)
            ids += page.id;
        for (const ui::Section &section : page.sections ? page.sections() : QList<ui::Section>())
            ids += page.id + '/' + section.id;
    }
    for (const QString &id : std::as_const(ids)) {
        QVERIFY(window.showPage(id));
        arrive(QString(id).replace('/', '-'));
    }
    for (const char *sheet :
         {"Edit server…", "Choose access…", "Import from an assistant…", "Make a support bundle…", "Settings…",
          "Keyboard shortcuts", "About MCP Desk", "Add a server…", "Search everything…"}) {
        desktop.choose(Tr::tr(sheet));
        arrive(QString(sheet).section(' ', 0, 0).remove(u'…').toLower());
    }
}

} // namespace mcpdesk::test

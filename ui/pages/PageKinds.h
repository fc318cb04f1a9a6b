#pragma once

#include "ui/pages/Shell.h"

#include <QKeySequence>

// The kinds of part that the window is put together from. ui/shell/Pages.cpp lists them.
namespace mcpdesk::ui {

/// One of the views of a page that is a Sections widget. Shell::showPage takes it as "page/section".
struct Section {
    QString id;
    QString title;
    QString purpose; ///< Its tooltip, which the palette searches too.
    std::function<QWidget *(Shell &, desk::Session &)> create;
};

/// A tab of a server. Its widget is made when first shown, and is deleted before the session.
struct Page {
    QString id;
    QString title;
    std::function<QWidget *(Shell &, desk::Session &)> create;
    /// Whether the tab is there now; asked again whenever the session changes state. Unset is always.
    std::function<bool(desk::Session &)> offered;
    /// Until the server is connected, the window shows the connection's state in the page's place.
    bool needsConnection = true;
    /// The number beside the title; negative while it is unknown.
    std::function<qsizetype(desk::Session &)> count;
    QList<Section> (*sections)() = nullptr;
};

/// A tab of the dock under the pages. Its widget is made when first shown.
struct DockPage {
    QString id;
    QString title;
    std::function<QWidget *(Shell &)> create;
};

/// A strip above a server's pages, made with its session. It hides itself while it has nothing to show.
using SessionPanel = std::function<QWidget *(Shell &, desk::Session &)>;

class ToolHost;

/// A strip inside the Tools page, made with the page. It hides itself while it has nothing to show.
struct ToolPanel {
    enum class Place { AboveForm, AboveResult };

    Place place = Place::AboveResult;
    std::function<QWidget *(Shell &, ToolHost &)> create;
};

/// An entry of the File menu and the command palette. The one with the id "import" is on the welcome page too.
struct Command {
    QString id;
    QString title;
    QString iconName;
    std::function<void(Shell &)> run;
    QKeySequence shortcut;
};

/// `create` for a widget whose constructor takes (Shell &, desk::Session &).
template <class Widget> QWidget *makePage(Shell &shell, desk::Session &session)
{
    return new Widget(shell, session);
}

/// `create` for a widget whose constructor takes (Shell &).
template <class Widget> QWidget *makeDock(Shell &shell)
{
    return new Widget(shell);
}

} // namespace mcpdesk::ui

#pragma once

#include "app/json/Value.h"
#include "ui/widgets/NoticeWindow.h"

namespace mcpdesk::desk {
class Desk;
class Session;
} // namespace mcpdesk::desk
namespace mcpdesk::store {
struct Call;
struct Server;
} // namespace mcpdesk::store

namespace mcpdesk::ui {

struct ToolPanel;

/// What a page may ask of the window around it.
class Shell : public NoticeWindow {
    Q_OBJECT

public:
    /// The window that holds `widget`; null where there is none.
    static Shell *around(const QWidget *widget) { return windowAround<Shell>(widget); }

    virtual desk::Desk &desk() = 0;
    /// The server on screen; null on the welcome page.
    virtual desk::Session *currentSession() const = 0;

    /// Shows a server and connects to it. One without a name is added to the saved servers first.
    virtual void openServer(const store::Server &server) = 0;
    /// Shows a tab or section of the current server, or a dock tab, by its id in Pages.cpp, and returns its widget.
    virtual QWidget *showPage(const QString &id) = 0;
    /// Shows a page that belongs to no server, such as an import, until it is closed or deletes itself.
    virtual void showSheet(const QString &title, QWidget *content) = 0;
    /// Opens a tool of the current server, once its catalog is there. Missing `arguments` keep the draft.
    virtual void openTool(const QString &name, const json::Value &arguments = {}) = 0;
    /// Shows a saved or past call in its server's form, with fresh generated ids; with `run`, also runs it.
    virtual void openCall(const store::Call &call, bool run = false) = 0;
    /// Sends an unknown write, named by its id in the history, once more with the same ids.
    virtual void retryCall(qint64 id) = 0;
    /// Signs in to the current server again, for these scopes on top of those held; with none, the user picks.
    virtual void askForScopes(const QStringList &more) = 0;
    /// The strips that other pages add to the Tools page.
    virtual QList<ToolPanel> toolPanels() const = 0;

    /// These show the "traffic" dock or the "resources" page, and then emit the signal that it listens to.
    void showExchange(ExchangeId id) override;
    void openResource(const QString &uri);

signals:
    void currentSessionChanged();
    void exchangeRequested(mcpdesk::ExchangeId id);
    /// Every server's page hears this; the one for currentSession() acts.
    void resourceRequested(const QString &uri);
};

} // namespace mcpdesk::ui

#pragma once

#include "app/desk/Session.h"

#include <QWidget>

namespace mcpdesk::ui {

class Banner;
class Shell;
class StateView;
class ToolEditor;
class ToolList;

/// A server's catalog of tools, and the editor of the chosen one.
class ToolsPage : public QWidget {
    Q_OBJECT

public:
    using MakeRequest = std::function<Result<desk::CallRequest>(const mcp::Tool &)>;

    ToolsPage(Shell &shell, desk::Session &session);

    /// Negative until the tools have been listed.
    static qsizetype count(const desk::Session &session);

    /// Opens a tool once the catalog is there: with its draft, or with what `make` gives.
    void open(const QString &name, MakeRequest make = {}, bool run = false);
    /// The tool to start on, if the catalog has it.
    void prefer(const QString &name) { m_preferred = name; }
    QString currentTool() const;

private:
    void load(desk::Session::Freshness freshness = desk::Session::Freshness::Cached);
    void showCatalog();
    void showNoTools(const QStringList &lackingScopes);
    void showFailure(const Error &error);

    Shell &m_shell;
    desk::Session &m_session;
    ToolList *m_list;
    ToolEditor *m_editor;
    Banner *m_banner;
    StateView *m_states;
    QString m_preferred;
    std::unique_ptr<QObject> m_askingForScopes; ///< The context of that work, while it runs.
};

} // namespace mcpdesk::ui

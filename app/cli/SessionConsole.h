#pragma once

#include "app/cli/ServerOptions.h"

#include <QPointer>

namespace mcpdesk::cli {

/// Shows a session's sign-in, questions and log at the terminal. It is a child of the session.
class SessionConsole : public QObject {
public:
    SessionConsole(desk::Session &session, const ServerOptions &options);

    desk::Session &session() const { return m_session; }
    /// Revokes a grant whose tokens would end with this process.
    void revokeUnkeptGrant(std::function<void()> done);
    /// For a stdio server that has failed: the end of its stderr, unless that has been shown.
    void showLastStderr() const;

private:
    bool showsStderr() const { return m_verbose || !m_logLevel.isEmpty(); }
    void showPrompt();
    void askAboutProvider(const QString &question);
    void readPastedCallback();
    void showLog(const mcp::LogEntry &entry) const;
    void showExchange(ExchangeId id) const;

    desk::Session &m_session;
    bool m_opensBrowser;
    bool m_verbose;
    QString m_logLevel;
    std::optional<auth::Prompt> m_prompt;
    QPointer<QObject> m_reading;
    bool m_prompted = false;
};

} // namespace mcpdesk::cli

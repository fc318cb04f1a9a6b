#pragma once

#include "app/gateway/Forwarder.h"
#include "app/gateway/StdioPump.h"
#include "app/services/AssistantSetup.h"

namespace mcpdesk::mcp {
class InputRequest;
}

namespace mcpdesk::gateway {

/// How an assistant starts the proxy for this session's server, in this profile.
services::Launch proxyLaunch(const desk::Session &session);

/// Serves a session's server on this process's standard input and output. Messages pass unchanged, except between an
/// assistant that knows only `initialize` and a server that no longer does: there the session translates.
class Proxy : public QObject {
    Q_OBJECT

public:
    explicit Proxy(desk::Session &session, QObject *parent = nullptr);

    /// Ends the server's session, and then emits finished().
    void stop();

signals:
    void logged(const QString &line);
    /// A message did not get through. The assistant has been told.
    void failed(const mcpdesk::Error &error);
    /// `error` is set if the server was lost, or was never reached.
    void finished(const std::optional<mcpdesk::Error> &error);

private:
    void take(const json::Value &message, const StdioPump::Respond &respond);
    void refuse(const json::Value &message, Error error, const StdioPump::Respond &respond);
    void greet(const json::Value &initialize, const StdioPump::Respond &refused, const StdioPump::Respond &respond);
    void translate(const json::Value &message, const StdioPump::Respond &respond);
    void translateRequest(const json::Value &message, const StdioPump::Respond &respond);
    void passOn(mcp::InputRequest *question);
    void takeAnswer(const json::Value &response);

    desk::Session &m_session;
    Forwarder m_forwarder;
    StdioPump m_pump;
    std::optional<Error> m_failure;
    bool m_reached = false;
    bool m_translates = false;
    bool m_stopping = false;
    /// Set while `initialize` is on its way, since its answer decides how the rest travels.
    std::optional<QList<std::pair<json::Value, StdioPump::Respond>>> m_held;
    QHash<QByteArray, std::function<void()>> m_cancellers;
    QHash<qint64, QPointer<mcp::InputRequest>> m_questions;
    qint64 m_lastQuestion = 0;
};

} // namespace mcpdesk::gateway

#pragma once

#include "app/gateway/Responder.h"

#include <QHash>

namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::gateway {

/// Passes messages on unchanged, except between a client that knows only `initialize` and a server that no longer
/// does. There it answers the handshake itself, and makes each request through the session's own client.
class Translator : public Responder {
public:
    Translator(desk::Session &session, std::unique_ptr<Responder> unchanged);

    void take(const Message &message, QObject *context, Callback<Answer> done) override;
    void close(QObject *context, std::function<void()> done) override;

private:
    void shakeHands(const HeldMessage &initialize);
    void startTranslating();
    void endHandshake(const HeldMessage &initialize, const Result<Answer> &answer);
    void translate(const Message &message, QObject *context, const Callback<Answer> &done);
    void translateRequest(const Message &message, QObject *context, const Callback<Answer> &done);
    mcp::Request modernRequest(const Message &message);
    void askClient(mcp::InputRequest *question);
    void takeClientsAnswer(const json::Value &response);

    desk::Session &m_session;
    std::unique_ptr<Responder> m_unchanged;
    bool m_translates = false;
    /// Set while `initialize` is on its way, since its answer decides how the rest travels.
    std::optional<QList<HeldMessage>> m_held;
    QHash<QByteArray, std::function<void()>> m_cancellers;
    QHash<qint64, QPointer<mcp::InputRequest>> m_questions;
    qint64 m_lastQuestion = 0;
};

} // namespace mcpdesk::gateway

#pragma once

#include "app/gateway/Responder.h"
#include "app/store/History.h"

#include <QHash>

namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::gateway {

class ForwardedCall;

/// Past this many calls that wait for the client's next request, the oldest is recorded as cancelled.
constexpr qsizetype maxOpenCalls = 256;

/// Puts each `tools/call` on the one path of a call, so that it is gated, journalled, classified and recorded like
/// any other. It changes no message, and calls leave in the order in which they came.
class Recorder : public Responder {
public:
    Recorder(desk::Session &session, std::unique_ptr<Responder> server);
    ~Recorder() override;

    void take(const Message &message, QObject *context, Callback<Answer> done) override;
    void close(QObject *context, std::function<void()> done) override;
    bool hasOpenCalls() const override { return !m_calls.isEmpty(); }

private:
    void takeCall(HeldMessage request);
    void admitNext();
    /// Only a tool's definition tells whether it writes, which arguments are secret, and which go in headers.
    void listThenStart(ForwardedCall *call, const json::Value &cursor, int page);
    void start(ForwardedCall *call);
    void pass(const Message &message, QObject *context, Callback<Answer> done);
    void noteAnswer(const Message &request, const mcp::Reply &reply);
    void noteNotification(const json::Value &message);
    store::Caller callerOf(const Message &call) const;
    template <class Test> ForwardedCall *findCall(Test test) const;

    desk::Session &m_session;
    std::unique_ptr<Responder> m_server;
    QList<ForwardedCall *> m_calls; ///< Those that have not ended, oldest first.
    QPointer<ForwardedCall> m_admitting;
    QHash<QString, json::Value> m_tools; ///< As they passed by.
    QString m_clientName;
    int m_ownLists = 0;
};

} // namespace mcpdesk::gateway

#pragma once

#include "app/gateway/Responder.h"
#include "app/store/History.h"

#include <QTimer>

namespace mcpdesk::desk {
class Call;
class Session;
} // namespace mcpdesk::desk

namespace mcpdesk::gateway {

/// An assistant's call of a tool as one desk::Call, and so one entry in the history. It may span several requests:
/// the assistant repeats it with the input that the server asks for, or polls the task that it has become.
class ForwardedCall : public QObject {
    Q_OBJECT

public:
    enum class State {
        Queued,
        Admitting, ///< At the gate, or being journalled.
        Sent,
        NeedsInput,
        RunsAsTask,
        Ended,
    };

    ForwardedCall(Responder &server, HeldMessage request, QObject *parent);
    ~ForwardedCall() override;

    State state() const { return m_state; }
    bool isUnsent() const { return m_state == State::Queued || m_state == State::Admitting; }
    bool isBetweenRequests() const { return m_state == State::NeedsInput || m_state == State::RunsAsTask; }
    /// The latest of its `tools/call` requests.
    const Message &message() const { return m_request.message; }

    void start(desk::Session &session, const mcp::Tool &tool, const store::Caller &caller);
    /// Whether a `tools/call` brings the input that this one needs.
    bool isContinuedBy(const Message &next) const;
    void resume(HeldMessage request);
    bool runsAs(const json::Value &taskId) const;
    /// Takes the server's answer to a request about its task, such as `tasks/get`.
    void takeTaskAnswer(const Message &request, const mcp::Reply &reply);
    /// Takes its task's state, in the design of 2026-07-28.
    void takeTaskState(const json::Value &task, const mcp::Reply &reply);
    /// Ends it, and answers a waiting request with an error. A write that has left is then unknown.
    void cancel();
    /// The same for a request that the assistant has cancelled, and which therefore gets no response.
    void withdraw();

signals:
    /// It has been sent, or has ended. Emitted again for each further request.
    void advanced();

private:
    void hold(HeldMessage request);
    void send();
    void takeAnswer(Result<Answer> answer);
    void awaitNextRequest(State state, const mcp::Reply &reply);
    void conclude(Result<mcp::Reply> outcome);
    void end(const Error &otherwise);
    void respond(const Result<Answer> &answer);

    Responder &m_server;
    HeldMessage m_request;
    QMetaObject::Connection m_abandonment;
    State m_state = State::Queued;
    mcp::Tool m_tool;
    desk::Call *m_call = nullptr;
    /// What the call handed to desk::Forward.
    std::function<void(bool)> m_onInFlight;
    QObject *m_work = nullptr;
    Callback<mcp::Reply> m_onOutcome;

    std::optional<Result<Answer>> m_lastAnswer; ///< The assistant gets it once the call is recorded.
    bool m_inFlight = false;
    bool m_workBegan = false;
    json::Value m_requestState;
    json::Value m_taskId;
    QTimer m_expiry;
};

} // namespace mcpdesk::gateway

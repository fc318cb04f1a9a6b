#include "app/gateway/ForwardedCall.h"

#include "app/desk/Call.h"
#include "app/mcp/Headers.h"
#include "app/mcp/ResultKind.h"
#include "app/mcp/TimeLimit.h"
#include "app/vendors/calls/Ids.h"

namespace mcpdesk::gateway {
namespace {

json::Value argumentsOf(const Message &call)
{
    const json::Value &arguments = call.params()["arguments"];
    return arguments.exists() ? arguments : json::Value::object();
}

Error cancelledByAssistant(bool mayHaveRun)
{
    return {.kind = Error::Kind::Cancelled,
            .step = Step::Call,
            .cause = Tr::tr("The assistant cancelled the call."),
            .mayHaveRun = mayHaveRun};
}

} // namespace

ForwardedCall::ForwardedCall(Responder &server, HeldMessage request, QObject *parent)
    : QObject(parent), m_server(server)
{
    hold(std::move(request));
    m_expiry.setSingleShot(true);
    m_expiry.setInterval(mcp::taskTimeLimit);
    connect(&m_expiry, &QTimer::timeout, this, &ForwardedCall::cancel);
}

ForwardedCall::~ForwardedCall()
{
    delete m_call;
}

void ForwardedCall::hold(HeldMessage request)
{
    m_request = std::move(request);
    m_abandonment = connect(m_request.context, &QObject::destroyed, this, &ForwardedCall::cancel);
}

void ForwardedCall::start(desk::Session &session, const mcp::Tool &tool, const store::Caller &caller)
{
    m_state = State::Admitting;
    m_tool = tool;
    desk::CallRequest request{.tool = tool, .arguments = argumentsOf(message()), .validates = false, .caller = caller};
    // A replay must not reuse the assistant's id, or the stored receipt would pass for a write.
    request.generatedPaths = vendors::givenIdPaths(tool, request.arguments);
    request.forward = [this](std::function<void(bool)> onInFlight, QObject *work, Callback<mcp::Reply> onOutcome) {
        m_onInFlight = std::move(onInFlight);
        m_work = work;
        m_onOutcome = std::move(onOutcome);
        send();
    };
    m_call = new desk::Call(session, std::move(request), this);
    connect(m_call, &desk::Call::finished, this,
            [this](const desk::CallReport &report) { end(report.error.value_or(mcp::connectionClosed())); });
}

void ForwardedCall::send()
{
    m_state = State::Sent;
    const auto onInFlight = [this](bool inFlight) {
        m_inFlight = inFlight;
        m_onInFlight(inFlight || m_workBegan);
    };
    m_server.take({message().body, m_tool, onInFlight}, m_work, [this](const Result<Answer> &answer) {
        if (m_state == State::Sent)
            takeAnswer(answer);
    });
    emit advanced();
}

void ForwardedCall::takeAnswer(Result<Answer> answer)
{
    if (!answer)
        answer.error().mayHaveRun = answer.error().mayHaveRun || m_workBegan;
    m_lastAnswer = answer;
    if (!answer || !answer->response.exists()) {
        conclude(fail(answer ? cancelledByAssistant(m_inFlight) : answer.error()));
        return;
    }
    const mcp::Reply &reply = answer->reply;
    const mcp::Request request{.method = "tools/call", .params = message().params()};
    const Result<mcp::ResultKind> kind = reply.error.exists()
                                             ? mcp::ResultKind::Final
                                             : mcp::kindOfResult(request, reply, mcp::isModernMessage(message().body));
    if (!kind)
        conclude(fail(kind.error()));
    else if (*kind == mcp::ResultKind::Final)
        conclude(reply);
    else
        awaitNextRequest(*kind == mcp::ResultKind::Task ? State::RunsAsTask : State::NeedsInput, reply);
}

void ForwardedCall::awaitNextRequest(State state, const mcp::Reply &reply)
{
    const bool modern = mcp::isModernMessage(message().body);
    m_state = state;
    m_workBegan = true;
    m_onInFlight(true);
    m_requestState = reply.result["requestState"];
    m_taskId = modern ? reply.result["taskId"] : reply.result["task"]["taskId"];
    m_expiry.start();
    if (state == State::RunsAsTask && modern)
        takeTaskState(reply.result, reply);
    if (const std::optional<Result<Answer>> answer = std::exchange(m_lastAnswer, std::nullopt))
        respond(*answer);
}

bool ForwardedCall::isContinuedBy(const Message &next) const
{
    const json::Value &state = next.params()["requestState"];
    const bool bringsInput =
        m_requestState.exists() ? json::equivalent(state, m_requestState) : next.params()["inputResponses"].exists();
    return m_state == State::NeedsInput && bringsInput && next.params()["name"].toString() == m_tool.name() &&
           json::equivalent(argumentsOf(next), argumentsOf(message()));
}

void ForwardedCall::resume(HeldMessage request)
{
    m_expiry.stop();
    hold(std::move(request));
    send();
}

bool ForwardedCall::runsAs(const json::Value &taskId) const
{
    return m_state == State::RunsAsTask && json::equivalent(taskId, m_taskId);
}

void ForwardedCall::takeTaskAnswer(const Message &request, const mcp::Reply &reply)
{
    if (request.is("tasks/result"))
        conclude(reply);
    else if (request.is("tasks/cancel") && !reply.error.exists())
        conclude(fail(cancelledByAssistant(true)));
    else if (request.is("tasks/get") && !reply.error.exists() && mcp::isModernMessage(request.body))
        takeTaskState(reply.result, reply);
}

void ForwardedCall::takeTaskState(const json::Value &task, const mcp::Reply &reply)
{
    if (const std::optional<Result<mcp::Reply>> outcome = mcp::outcomeOfTask(task, reply))
        conclude(*outcome);
}

void ForwardedCall::conclude(Result<mcp::Reply> outcome)
{
    if (outcome)
        outcome->workBegan = outcome->workBegan || m_workBegan;
    else
        outcome.error().mayHaveRun = outcome.error().mayHaveRun || m_workBegan;
    m_onOutcome(outcome);
}

void ForwardedCall::cancel()
{
    if (m_call)
        m_call->cancel();
    else if (m_state == State::Queued)
        end(mcp::connectionClosed());
}

void ForwardedCall::withdraw()
{
    m_lastAnswer = Answer();
    cancel();
}

void ForwardedCall::end(const Error &otherwise)
{
    m_state = State::Ended;
    deleteLater();
    emit advanced();
    const std::optional<Result<Answer>> answer = std::exchange(m_lastAnswer, std::nullopt);
    if (answer) {
        respond(*answer);
        return;
    }
    Error error = otherwise;
    error.mayHaveRun = m_inFlight || m_workBegan;
    respond(fail(error));
}

void ForwardedCall::respond(const Result<Answer> &answer)
{
    disconnect(m_abandonment);
    const Callback<Answer> done = std::exchange(m_request.done, {});
    if (done && m_request.context)
        done(answer);
}

} // namespace mcpdesk::gateway

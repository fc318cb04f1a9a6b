#include "app/gateway/Recorder.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/gateway/ForwardedCall.h"
#include "app/gateway/Responses.h"
#include "app/mcp/Rpc.h"

namespace mcpdesk::gateway {
namespace {

QString toolNameOf(const ForwardedCall &call)
{
    return call.message().params()["name"].toString();
}

} // namespace

template <class Test> ForwardedCall *Recorder::findCall(Test test) const
{
    const auto found = std::ranges::find_if(m_calls, test);
    return found == m_calls.end() ? nullptr : *found;
}

Recorder::Recorder(desk::Session &session, std::unique_ptr<Responder> server)
    : m_session(session), m_server(std::move(server))
{
    connect(m_server.get(), &Responder::spoke, this, [this](const json::Value &message) {
        noteNotification(message);
        emit spoke(message);
    });
    connect(m_server.get(), &Responder::logged, this, &Responder::logged);
    connect(m_server.get(), &Responder::lost, this, &Responder::lost);
}

Recorder::~Recorder()
{
    // The calls use the server, so they go first.
    qDeleteAll(findChildren<ForwardedCall *>(Qt::FindDirectChildrenOnly));
}

void Recorder::close(QObject *context, std::function<void()> done)
{
    while (!m_calls.isEmpty())
        m_calls.first()->cancel();
    m_server->close(context, std::move(done));
}

void Recorder::take(const Message &message, QObject *context, Callback<Answer> done)
{
    if (message.is("tools/call")) {
        takeCall({message, context, std::move(done)});
        return;
    }
    if (message.is("initialize"))
        m_clientName = message.params()["clientInfo"]["name"].toString();
    if (message.is("notifications/cancelled")) {
        const auto isUnsentTarget = [key = keyOfId(message.params()["requestId"])](const ForwardedCall *call) {
            return call->isUnsent() && keyOfId(call->message().body["id"]) == key;
        };
        if (ForwardedCall *call = findCall(isUnsentTarget)) {
            call->withdraw();
            deliver(context, std::move(done), Answer());
            return;
        }
    }
    pass(message, context, std::move(done));
}

void Recorder::takeCall(HeldMessage request)
{
    if (!request.message.isRequest()) {
        deliver(request.context, request.done,
                fail(Error::Kind::Refused, Step::Input,
                     Tr::tr("A tools/call without an id is not passed on, since its outcome could never be known.")));
        return;
    }
    if (ForwardedCall *open = findCall([&](const ForwardedCall *it) { return it->isContinuedBy(request.message); })) {
        open->resume(std::move(request));
        return;
    }
    if (std::ranges::count_if(m_calls, &ForwardedCall::isBetweenRequests) >= maxOpenCalls)
        findCall(&ForwardedCall::isBetweenRequests)->cancel();
    auto *call = new ForwardedCall(*m_server, std::move(request), this);
    m_calls += call;
    connect(call, &ForwardedCall::advanced, this, [this, call] {
        if (call->state() == ForwardedCall::State::Ended)
            m_calls.removeOne(call);
        if (m_admitting == call) {
            m_admitting = nullptr;
            later(this, [this] { admitNext(); });
        }
    });
    admitNext();
}

void Recorder::admitNext()
{
    if (m_admitting)
        return;
    m_admitting = findCall(&ForwardedCall::isUnsent);
    if (!m_admitting)
        return;
    if (m_tools.contains(toolNameOf(*m_admitting)))
        start(m_admitting);
    else
        listThenStart(m_admitting, {}, 1);
}

void Recorder::listThenStart(ForwardedCall *call, const json::Value &cursor, int page)
{
    json::Value meta = call->message().params()["_meta"];
    if (meta.exists())
        meta.set("progressToken", {});
    const json::Value request =
        mcp::rpcMessage({{"id", QString("mcp-desk-list-%1").arg(++m_ownLists)},
                         {"method", "tools/list"},
                         {"params", json::Value::object({{"cursor", cursor}, {"_meta", meta}})}});
    pass({request}, call, [this, call, cursor, page](const Result<Answer> &answer) {
        if (call->state() != ForwardedCall::State::Queued)
            return;
        const json::Value next = answer ? answer->reply.result["nextCursor"] : json::Value();
        if (!m_tools.contains(toolNameOf(*call)) && next.isString() && next != cursor && page < mcp::maxPages)
            listThenStart(call, next, page + 1);
        else
            start(call);
    });
}

void Recorder::start(ForwardedCall *call)
{
    const QString name = toolNameOf(*call);
    // A tool that is not listed is not marked read-only, and so counts as a write.
    call->start(m_session, {m_tools.value(name, json::Value::object({{"name", name}}))}, callerOf(call->message()));
}

store::Caller Recorder::callerOf(const Message &call) const
{
    constexpr qsizetype longestName = 100;
    const json::Value &stated = call.params()["_meta"][mcp::metaKey("clientInfo")]["name"];
    const QString name = stated.isString() ? stated.toString() : m_clientName;
    return {store::Caller::Kind::Assistant, m_session.desk().redactor().redact(name).left(longestName)};
}

void Recorder::pass(const Message &message, QObject *context, Callback<Answer> done)
{
    m_server->take(message, context,
                   [self = QPointer(this), message, done = std::move(done)](const Result<Answer> &answer) {
                       if (self && answer && answer->response.exists())
                           self->noteAnswer(message, answer->reply);
                       done(answer);
                   });
}

void Recorder::noteAnswer(const Message &request, const mcp::Reply &reply)
{
    if (request.is("tools/list")) {
        for (const json::Value &tool : reply.result["tools"].items())
            m_tools.insert(tool["name"].toString(), tool);
    }
    if (ForwardedCall *call = findCall([&](const ForwardedCall *it) { return it->runsAs(request.params()["taskId"]); }))
        call->takeTaskAnswer(request, reply);
}

void Recorder::noteNotification(const json::Value &message)
{
    // A read may have become a write.
    if (message["method"].is("notifications/tools/list_changed"))
        m_tools.clear();
    if (!message["method"].is("notifications/tasks"))
        return;
    const json::Value &task = message["params"];
    if (ForwardedCall *call = findCall([&](const ForwardedCall *it) { return it->runsAs(task["taskId"]); }))
        call->takeTaskState(task, {.raw = json::print(message)});
}

} // namespace mcpdesk::gateway

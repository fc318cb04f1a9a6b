#include "app/gateway/Translator.h"

#include "app/desk/Session.h"
#include "app/gateway/Responses.h"
#include "app/mcp/Rpc.h"
#include "app/mcp/TimeLimit.h"

namespace mcpdesk::gateway {
namespace {

json::Value greetingFor(const json::Value &initialize, const mcp::ServerInfo &info)
{
    const QString asked = initialize["params"]["protocolVersion"].toString();
    const bool known = mcp::knownVersions().contains(asked) && asked != mcp::modernVersion;
    json::Value capabilities = json::Value::object();
    for (const char *name : {"tools", "resources", "prompts", "completions", "logging"})
        capabilities.set(name, info.capabilities[name]);
    return json::Value::object({{"protocolVersion", known ? asked : mcp::knownVersions().at(1)},
                                {"capabilities", capabilities},
                                {"serverInfo", json::Value::object({{"name", info.name}, {"version", info.version}})},
                                {"instructions", info.handshake["instructions"]}});
}

json::Value progressNotice(const json::Value &token, const mcp::Progress &progress)
{
    return mcp::rpcMessage(
        {{"method", "notifications/progress"},
         {"params", json::Value::object({{"progressToken", token},
                                         {"progress", json::Value::real(progress.done.value_or(0))},
                                         {"total", progress.total ? json::Value::real(*progress.total) : json::Value()},
                                         {"message", progress.message}})}});
}

} // namespace

Translator::Translator(desk::Session &session, std::unique_ptr<Responder> unchanged)
    : m_session(session), m_unchanged(std::move(unchanged))
{
    connect(m_unchanged.get(), &Responder::spoke, this, &Responder::spoke);
    connect(m_unchanged.get(), &Responder::logged, this, &Responder::logged);
    connect(m_unchanged.get(), &Responder::lost, this, [this](const Error &error) {
        // A process that exits on `initialize` may still speak the newer revision.
        const bool mayBeModern = m_translates || m_held;
        if (!mayBeModern || error.kind == Error::Kind::Cancelled)
            emit lost(error);
    });
}

void Translator::close(QObject *context, std::function<void()> done)
{
    m_unchanged->close(context, std::move(done));
}

void Translator::take(const Message &message, QObject *context, Callback<Answer> done)
{
    if (m_held && !message.isResponse())
        *m_held += {message, context, std::move(done)};
    else if (m_translates)
        translate(message, context, done);
    else if (message.is("initialize"))
        shakeHands({message, context, std::move(done)});
    else
        m_unchanged->take(message, context, std::move(done));
}

void Translator::shakeHands(const HeldMessage &initialize)
{
    m_held.emplace();
    m_unchanged->take(initialize.message, this, [this, initialize](const Result<Answer> &answer) {
        const bool refused = answer ? answer->response["error"].exists() : answer.error().kind == Error::Kind::Protocol;
        if (!refused) {
            endHandshake(initialize, answer);
            return;
        }
        m_session.open(this, [this, initialize, answer](const Result<> &opened) {
            if (!opened || !m_session.info().isModern()) {
                endHandshake(initialize, answer);
                return;
            }
            startTranslating();
            const json::Value &request = initialize.message.body;
            endHandshake(initialize, Answer{resultResponse(request, greetingFor(request, m_session.info()))});
        });
    });
}

void Translator::startTranslating()
{
    m_translates = true;
    connect(&m_session, &desk::Session::notified, this, [this](const QString &method, const json::Value &params) {
        if (!method.startsWith("notifications/subscriptions/") && method != u"notifications/cancelled")
            emit spoke(mcp::rpcMessage({{"method", method}, {"params", params}}));
    });
}

void Translator::endHandshake(const HeldMessage &initialize, const Result<Answer> &answer)
{
    const QList<HeldMessage> held = m_held.value_or(QList<HeldMessage>());
    m_held.reset();
    if (initialize.context)
        deliver(initialize.context, initialize.done, answer);
    for (const HeldMessage &next : held) {
        if (next.context)
            take(next.message, next.context, next.done);
    }
}

void Translator::translate(const Message &message, QObject *context, const Callback<Answer> &done)
{
    const json::Value &params = message.params();
    if (!message.isRequest()) {
        if (message.isResponse())
            takeClientsAnswer(message.body);
        else if (const auto cancel = m_cancellers.take(keyOfId(params["requestId"])))
            cancel();
        deliver(context, done, Answer());
        return;
    }
    const Callback<> acknowledge = [request = message.body, done](const Result<> &outcome) {
        done(outcome.map([&request] { return Answer{resultResponse(request, json::Value::object())}; }));
    };
    if (message.is("ping"))
        deliver(context, acknowledge, Result<>());
    else if (message.is("logging/setLevel"))
        m_session.setLogLevel(params["level"].toString(), context, acknowledge);
    else if (message.is("resources/subscribe"))
        m_session.subscribe(params["uri"].toString(), context, acknowledge);
    else if (message.is("resources/unsubscribe"))
        m_session.unsubscribe(params["uri"].toString(), context, acknowledge);
    else
        translateRequest(message, context, done);
}

void Translator::translateRequest(const Message &message, QObject *context, const Callback<Answer> &done)
{
    const QByteArray key = keyOfId(message.body["id"]);
    if (m_cancellers.contains(key)) {
        deliver(context, done, fail(idInUse()));
        return;
    }
    auto *work = new QObject(this);
    connect(context, &QObject::destroyed, work, [this, work, key] {
        m_cancellers.remove(key);
        delete work;
    });
    m_cancellers.insert(key, [work, context, done] {
        delete work;
        deliver(context, done, Answer());
    });
    const auto finish = [=, this](const Result<mcp::Reply> &reply) {
        m_cancellers.remove(key);
        context->disconnect(work);
        work->deleteLater();
        if (!reply) {
            done(fail(m_session.explained(reply.error())));
            return;
        }
        done(Answer{mcp::rpcMessage({{"id", message.body["id"]}, {"result", reply->result}, {"error", reply->error}}),
                    *reply});
    };
    m_session.open(work, [=, this](const Result<> &opened) {
        if (opened && m_session.state() == desk::Session::State::Open)
            m_session.client()->request(modernRequest(message), work, finish);
        else
            finish(fail(opened ? mcp::connectionClosed() : opened.error()));
    });
}

mcp::Request Translator::modernRequest(const Message &message)
{
    const QString method = message.body["method"].toString();
    mcp::Request request{.method = method,
                         .params = message.params(),
                         .repeatable = mcp::isReadMethod(method),
                         .acceptsErrors = true,
                         // The client has limits of its own.
                         .timeout = m_session.server().timeout.value_or(mcp::taskTimeLimit),
                         .onInFlight = message.onInFlight,
                         .onQuestion = [this](mcp::InputRequest *question) { askClient(question); }};
    if (message.is("tools/call"))
        request.headers = m_session.client()->toolCall(message.tool, message.params()["arguments"]).headers;
    if (const json::Value token = message.params()["_meta"]["progressToken"]; token.exists())
        request.onProgress = [this, token](const mcp::Progress &made) { emit spoke(progressNotice(token, made)); };
    return request;
}

void Translator::askClient(mcp::InputRequest *question)
{
    m_questions.removeIf([](const auto &entry) { return entry.value().isNull(); });
    m_questions.insert(++m_lastQuestion, question);
    const bool samples = question->kind() == mcp::InputRequest::Kind::Sampling;
    emit spoke(mcp::rpcMessage({{"id", m_lastQuestion},
                                {"method", samples ? "sampling/createMessage" : "elicitation/create"},
                                {"params", question->params()}}));
}

void Translator::takeClientsAnswer(const json::Value &response)
{
    mcp::InputRequest *question = m_questions.take(response["id"].toInteger().value_or(0));
    if (question && response["result"].exists())
        question->respond(response["result"]);
    else if (question)
        question->decline();
}

} // namespace mcpdesk::gateway

#include "app/gateway/Proxy.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/desk/services/Reads.h"
#include "app/mcp/Rpc.h"

#include <QDir>
#include <QTimer>

namespace mcpdesk::gateway {
namespace {

json::Value resultResponse(const json::Value &request, const json::Value &result)
{
    return mcp::rpcMessage({{"id", request["id"]}, {"result", result}});
}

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

services::Launch proxyLaunch(const desk::Session &session)
{
    const store::Server &server = session.server();
    const QString program = QDir(QCoreApplication::applicationDirPath()).filePath("mcpdesk-cli");
    // A practice server has a name in the window alone.
    const bool isSaved = !server.name.isEmpty() && session.desk().servers().resolve(server.name).has_value();
    services::Launch launch{server.name.isEmpty() ? server.url.host() : server.name,
                            {program, "proxy", isSaved ? server.name : server.shownAddress()}};
    if (!server.account.isEmpty())
        launch.command << "--account" << server.account;
    // Assistants pass on few variables, and without these the profile or the keychain would not be found.
    if (qEnvironmentVariableIsSet("MCPDESK_HOME"))
        launch.environment += {"MCPDESK_HOME", session.desk().profile().folder()};
    for (const char *name : {"MCPDESK_TOKEN_FILE", "XDG_DATA_HOME", "DBUS_SESSION_BUS_ADDRESS", "XDG_CURRENT_DESKTOP",
                             "KDE_SESSION_VERSION"}) {
        if (!qEnvironmentVariableIsEmpty(name))
            launch.environment += {name, qEnvironmentVariable(name)};
    }
    return launch;
}

Proxy::Proxy(desk::Session &session, QObject *parent)
    : QObject(parent),
      m_session(session),
      m_forwarder(session),
      m_pump([this](const json::Value &message, const StdioPump::Respond &respond) { take(message, respond); })
{
    connect(&m_forwarder, &Forwarder::received, &m_pump, &StdioPump::write);
    connect(&m_forwarder, &Forwarder::logged, this, &Proxy::logged);
    connect(&m_forwarder, &Forwarder::lost, this, [this](const Error &error) {
        if (m_translates || m_held)
            return;
        m_failure = error;
        m_reached = false;
        m_pump.endInput();
    });
    connect(&m_pump, &StdioPump::finished, this, &Proxy::stop);
    connect(&m_pump, &StdioPump::inputEnded, this, [this] {
        QTimer::singleShot(m_session.server().timeout.value_or(mcp::defaultTimeout), this, &Proxy::stop);
    });
}

void Proxy::stop()
{
    if (!std::exchange(m_stopping, true))
        m_forwarder.close(this, [this] { emit finished(m_reached ? std::nullopt : m_failure); });
}

void Proxy::take(const json::Value &message, const StdioPump::Respond &respond)
{
    if (m_held && message["method"].exists()) {
        *m_held += {message, respond};
        return;
    }
    if (m_translates)
        return translate(message, respond);
    const bool greets = message["method"].is("initialize");
    if (greets)
        m_held.emplace();
    const auto answered = [this, greets, respond](const json::Value &response) {
        respond(response);
        if (!greets)
            return;
        const auto held = *std::exchange(m_held, std::nullopt);
        for (const auto &[next, respondToNext] : held)
            take(next, respondToNext);
    };
    m_forwarder.send(message, this, [=, this](const Result<json::Value> &response) {
        const auto passAsItIs = [=, this](const json::Value &) {
            m_reached = m_reached || (response && response->exists());
            response ? answered(*response) : refuse(message, response.error(), answered);
        };
        const bool unwelcome =
            response ? (*response)["error"].exists() : response.error().kind == Error::Kind::Protocol;
        greets &&unwelcome ? greet(message, passAsItIs, answered) : passAsItIs({});
    });
}

void Proxy::refuse(const json::Value &message, Error error, const StdioPump::Respond &respond)
{
    m_failure = error;
    emit failed(error);
    if (error.remedy == Error::Remedy::SignIn || error.remedy == Error::Remedy::MoreScope) {
        error.advice = Tr::tr("Ask the user to sign in with MCP Desk, or to run: %1")
                           .arg(store::joinWords({"mcpdesk-cli", "login", m_session.server().label()}));
    }
    respond(message["method"].exists() && message["id"].exists() ? errorResponse(message["id"], error) : json::Value());
}

void Proxy::greet(const json::Value &initialize, const StdioPump::Respond &refused, const StdioPump::Respond &respond)
{
    m_session.open(this, [=, this](const Result<> &opened) {
        if (!opened || !m_session.info().isModern())
            return refused({});
        m_translates = m_reached = true;
        connect(&m_session, &desk::Session::notified, this, [this](const QString &method, const json::Value &params) {
            if (!method.startsWith("notifications/subscriptions/") && method != u"notifications/cancelled")
                m_pump.write(mcp::rpcMessage({{"method", method}, {"params", params}}));
        });
        respond(resultResponse(initialize, greetingFor(initialize, m_session.info())));
    });
}

void Proxy::translate(const json::Value &message, const StdioPump::Respond &respond)
{
    const json::Value &method = message["method"];
    const json::Value &params = message["params"];
    if (!method.exists() || !message["id"].exists()) {
        if (!method.exists())
            takeAnswer(message);
        else if (const auto cancel = m_cancellers.take(json::print(params["requestId"])))
            cancel();
        return respond({});
    }
    const Callback<> acknowledge = [=, this](const Result<> &done) {
        done ? respond(resultResponse(message, json::Value::object())) : refuse(message, done.error(), respond);
    };
    if (method.is("ping"))
        acknowledge({});
    else if (method.is("logging/setLevel"))
        m_session.setLogLevel(params["level"].toString(), this, acknowledge);
    else if (method.is("resources/subscribe"))
        m_session.subscribe(params["uri"].toString(), this, acknowledge);
    else if (method.is("resources/unsubscribe"))
        m_session.unsubscribe(params["uri"].toString(), this, acknowledge);
    else
        translateRequest(message, respond);
}

void Proxy::translateRequest(const json::Value &message, const StdioPump::Respond &respond)
{
    auto *work = new QObject(this);
    const QByteArray key = json::print(message["id"]);
    m_cancellers.insert(key, [work, respond] {
        delete work;
        respond({});
    });
    const auto finish = [=, this](const Result<mcp::Reply> &reply) {
        m_cancellers.remove(key);
        work->deleteLater();
        if (reply)
            respond(mcp::rpcMessage({{"id", message["id"]}, {"result", reply->result}, {"error", reply->error}}));
        else
            refuse(message, m_session.explained(reply.error()), respond);
    };
    // A tool's definition says which arguments are repeated in headers.
    desk::knownTools(m_session, work, [=, this](const Result<mcp::Listing> &tools) {
        if (!m_session.client())
            return finish(fail(tools ? mcp::connectionClosed() : tools.error()));
        const json::Value &params = message["params"];
        mcp::Request request{.method = message["method"].toString(), .params = params, .acceptsErrors = true};
        request.onQuestion = [this](mcp::InputRequest *question) { passOn(question); };
        request.repeatable = mcp::isReadMethod(request.method);
        request.timeout = m_session.server().timeout.value_or(std::chrono::hours(24));
        if (tools && request.method == u"tools/call")
            request.headers =
                m_session.client()->toolCall(tools->tool(params["name"].toString()), params["arguments"]).headers;
        if (const json::Value token = params["_meta"]["progressToken"]; token.exists())
            request.onProgress = [this, token](const mcp::Progress &made) {
                m_pump.write(progressNotice(token, made));
            };
        m_session.client()->request(request, work, finish);
    });
}

void Proxy::passOn(mcp::InputRequest *question)
{
    m_questions.insert(++m_lastQuestion, question);
    const bool samples = question->kind() == mcp::InputRequest::Kind::Sampling;
    m_pump.write(mcp::rpcMessage({{"id", m_lastQuestion},
                                  {"method", samples ? "sampling/createMessage" : "elicitation/create"},
                                  {"params", question->params()}}));
}

void Proxy::takeAnswer(const json::Value &response)
{
    mcp::InputRequest *question = m_questions.take(response["id"].toInteger().value_or(0));
    if (question && response["result"].exists())
        question->respond(response["result"]);
    else if (question)
        question->decline();
}

} // namespace mcpdesk::gateway

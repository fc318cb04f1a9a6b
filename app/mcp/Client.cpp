#include "app/mcp/Client.h"

#include "app/mcp/Handshake.h"
#include "app/mcp/Headers.h"
#include "app/mcp/Operation.h"
#include "app/mcp/Questions.h"
#include "app/mcp/Rpc.h"
#include "app/mcp/SseTransport.h"
#include "app/mcp/StdioTransport.h"
#include "app/mcp/StreamableTransport.h"
#include "app/mcp/Subscriptions.h"

namespace mcpdesk::mcp {

Transport *makeTransport(const store::Server &server, ServerInfo::Carrier carrier, net::Http &http,
                         net::TrafficLog &traffic, QObject *parent)
{
    if (carrier == ServerInfo::Carrier::Stdio)
        return new StdioTransport(server, traffic, parent);
    if (carrier == ServerInfo::Carrier::Sse)
        return new SseTransport(http, server.url, parent);
    return new StreamableTransport(http, server.url, parent);
}

Client::Client(store::Server server, net::Http &http, net::TrafficLog &traffic, ClientOptions options, QObject *parent)
    : QObject(parent),
      m_server(std::move(server)),
      m_http(http),
      m_traffic(traffic),
      m_options(std::move(options)),
      m_rpc(new Rpc(this)),
      m_questions(new Questions(*m_rpc, m_server.roots, this)),
      m_subscriptions(new Subscriptions(*this))
{
    connect(m_rpc, &Rpc::asked, m_questions, &Questions::serve);
    connect(m_rpc, &Rpc::notified, this, &Client::takeNotification);
    connect(m_rpc, &Rpc::logged, this, &Client::logged);
    connect(m_rpc, &Rpc::tolerated, this, &Client::tolerated);
    connect(m_rpc, &Rpc::lost, this, [this](const Error &error) {
        m_questions->withdrawAll();
        // During the handshake, the request that was lost with it tells.
        if (m_session > 0)
            emit lost(error);
    });
    connect(m_questions, &Questions::inputRequested, this, &Client::inputRequested);
}

Client::~Client()
{
    delete m_subscriptions;
    delete m_questions;
    delete m_rpc;
}

json::Value Client::clientInfo() const
{
    if (m_options.identity.info.exists())
        return m_options.identity.info;
    const json::Value title = m_info.protocolVersion >= u"2025-06-18" ? "MCP Desk" : json::Value();
    return json::Value::object({{"name", "mcp-desk"}, {"title", title}, {"version", MCPDESK_VERSION}});
}

json::Value Client::capabilities() const
{
    if (m_options.identity.capabilities.exists())
        return m_options.identity.capabilities;
    const json::Value yes = json::Value::object();
    json::Value all = json::Value::object({{"roots", yes}, {"sampling", yes}});
    // Strict servers refuse members that their revision does not define.
    const QString &version = m_info.protocolVersion;
    if (version >= u"2025-06-18")
        all.set("elicitation", version >= u"2025-11-25" ? json::Value::object({{"form", yes}, {"url", yes}}) : yes);
    if (version == u"2025-11-25") {
        const json::Value requests = json::Value::object({{"sampling", json::Value::object({{"createMessage", yes}})},
                                                          {"elicitation", json::Value::object({{"create", yes}})}});
        all.set("tasks", json::Value::object({{"cancel", yes}, {"requests", requests}}));
    }
    if (m_info.isModern())
        all.set("extensions", json::Value::object({{metaKey("tasks"), yes}}));
    return all;
}

void Client::open(const store::KnownProtocol &hint, QObject *context, Callback<> done)
{
    new Handshake(*this, hint, context, [this, alive = QPointer(this), context, done](const Result<> &outcome) {
        if (outcome && alive)
            afterHandshake(context, done);
        else
            done(outcome ? fail(connectionClosed()) : outcome);
    });
}

void Client::afterHandshake(QObject *context, Callback<> done)
{
    ++m_session;
    m_renewal.resolve({});
    m_subscriptions->start(context, [this, alive = QPointer(this), context, done] {
        if (alive && !m_options.logLevel.isEmpty() && m_info.offers("logging"))
            setLogLevel(m_options.logLevel, context, done);
        else
            done({});
    });
}

void Client::renewSession(int expired, QObject *context, Callback<> done)
{
    if (expired != m_session) {
        deliver(context, std::move(done), Result<>());
        return;
    }
    if (!m_renewal.join(context, std::move(done)))
        return;
    emit logged({.level = "notice", .text = Tr::tr("The server has forgotten the session, so a new one is started.")});
    open({.version = m_info.protocolVersion}, this, [this](const Result<> &outcome) {
        if (outcome)
            return;
        m_renewal.resolve(outcome);
        emit lost(outcome.error());
    });
}

void Client::close(QObject *context, std::function<void()> done)
{
    m_subscriptions->stop();
    m_questions->withdrawAll();
    m_rpc->close(context, std::move(done));
}

Request Client::framed(Request request) const
{
    if (!request.timeout)
        request.timeout = m_server.timeout.value_or(defaultTimeout);
    if (!m_info.isModern())
        return request;
    json::Value meta = request.params["_meta"];
    const auto supply = [&meta](const char *name, const json::Value &value) {
        if (!meta[metaKey(name)].exists())
            meta.set(metaKey(name), value);
    };
    supply("protocolVersion", QString(modernVersion));
    supply("clientCapabilities", capabilities());
    supply("clientInfo", clientInfo());
    if (!m_options.logLevel.isEmpty())
        supply("logLevel", m_options.logLevel);
    request.params.set("_meta", meta);
    request.headers += standardHeaders(request.method, request.params);
    return request;
}

void Client::request(Request request, QObject *context, Callback<Reply> done)
{
    new Operation(*this, std::move(request), context, std::move(done));
}

Request Client::toolCall(const Tool &tool, const json::Value &arguments) const
{
    Request request{.method = "tools/call",
                    .params = json::Value::object({{"name", tool.definition["name"]}, {"arguments", arguments}})};
    if (m_info.isModern())
        request.headers = parameterHeaders(tool.inputSchema(), arguments);
    else if (tool.definition["execution"]["taskSupport"].is("required") && m_info.offers("tasks"))
        request.params.set("task", json::Value::object());
    return request;
}

void Client::subscribe(const QString &uri, QObject *context, Callback<> done)
{
    m_subscriptions->add(uri, context, std::move(done));
}

void Client::unsubscribe(const QString &uri, QObject *context, Callback<> done)
{
    m_subscriptions->remove(uri, context, std::move(done));
}

QStringList Client::subscriptions() const
{
    return m_subscriptions->uris();
}

void Client::setLogLevel(const QString &level, QObject *context, Callback<> done)
{
    m_options.logLevel = level;
    if (m_info.isModern() || level.isEmpty()) {
        deliver(context, std::move(done), Result<>());
        return;
    }
    request({.method = "logging/setLevel", .params = json::Value::object({{"level", level}}), .repeatable = true},
            context, [done = std::move(done)](const Result<Reply> &reply) { done(reply.map([](const Reply &) {})); });
}

void Client::takeNotification(const QString &method, const json::Value &params)
{
    if (method == u"notifications/message") {
        emit logged({.source = LogEntry::Source::Notification,
                     .level = logLevels().contains(params["level"].toString()) ? params["level"].toString() : "info",
                     .text = json::plainText(params["data"]),
                     .logger = params["logger"].toString()});
    } else if (method == u"notifications/tools/list_changed") {
        emit listChanged(ListKind::Tools);
    } else if (method == u"notifications/prompts/list_changed") {
        emit listChanged(ListKind::Prompts);
    } else if (method == u"notifications/resources/list_changed") {
        emit listChanged(ListKind::Resources);
        emit listChanged(ListKind::ResourceTemplates);
    } else if (method == u"notifications/resources/updated") {
        emit resourceUpdated(params["uri"].toString());
    } else if (method == u"notifications/subscriptions/acknowledged") {
        m_subscriptions->takeAcknowledgement(params);
    } else if (method == u"notifications/cancelled") {
        m_questions->withdraw(params["requestId"]);
    }
    emit notified(method, params);
}

} // namespace mcpdesk::mcp

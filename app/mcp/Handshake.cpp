#include "app/mcp/Handshake.h"

#include "app/mcp/Rpc.h"

namespace mcpdesk::mcp {
namespace {

/// Some legacy stdio servers ignore a method that they do not know.
constexpr std::chrono::seconds stdioProbeTimeout{2};

Error versionMismatch(const QString &offered, ExchangeId exchange)
{
    return {
        .kind = Error::Kind::Protocol,
        .step = Step::Handshake,
        .cause = Tr::tr("The server offers only these protocol versions: %1.").arg(offered),
        .advice =
            Tr::tr("MCP Desk speaks %1. If a version is pinned, change or clear it.").arg(knownVersions().join(", ")),
        .remedy = Error::Remedy::EditServer,
        .exchange = exchange};
}

} // namespace

Handshake::Handshake(Client &client, const store::KnownProtocol &hint, QObject *context, Callback<> done)
    : QObject(context), m_client(client), m_done(std::move(done))
{
    connect(&client, &QObject::destroyed, this, [this] { delete this; });
    const QString &pinned = client.m_server.protocolVersion;
    if (!pinned.isEmpty() && !knownVersions().contains(pinned)) {
        finish(fail(Error::Kind::Usage, Step::Input, Tr::tr("%1 is no known protocol version.").arg(pinned),
                    Tr::tr("Choose one of %1.").arg(knownVersions().join(", "))));
        return;
    }
    m_legacyVersion = pinned.isEmpty() ? knownVersions().at(1) : pinned;
    plan(hint);
    next();
}

void Handshake::plan(const store::KnownProtocol &hint)
{
    using Choice = store::Server::Transport;
    const store::Server &server = m_client.m_server;
    const Choice choice = server.isStdio() ? Choice::StreamableHttp : server.transport;
    const bool pinnedModern = server.protocolVersion == modernVersion;
    if (choice != Choice::Sse && (pinnedModern || server.protocolVersion.isEmpty()))
        m_plan += Greeting::Discover;
    if (choice != Choice::Sse && !pinnedModern)
        m_plan += Greeting::Initialize;
    if (choice == Choice::Sse || (choice == Choice::Detect && !pinnedModern))
        m_plan += Greeting::InitializeOverSse;

    if (hint.version.isEmpty() || hint.version == modernVersion)
        return;
    const Greeting known = hint.transport == Choice::Sse ? Greeting::InitializeOverSse : Greeting::Initialize;
    if (m_plan.removeOne(known))
        m_plan.prepend(known);
}

void Handshake::next()
{
    if (m_plan.isEmpty()) {
        const store::Server &server = m_client.m_server;
        if (!server.protocolVersion.isEmpty() || server.transport != store::Server::Transport::Detect) {
            m_telling->advice +=
                u' ' + Tr::tr("The protocol version or the transport is pinned; try letting it be detected.");
            m_telling->remedy = Error::Remedy::EditServer;
        }
        finish(fail(*m_telling));
        return;
    }
    m_current = m_plan.takeFirst();
    using Carrier = ServerInfo::Carrier;
    const Carrier overHttp = m_current == Greeting::InitializeOverSse ? Carrier::Sse : Carrier::StreamableHttp;
    const Carrier carrier = m_client.m_server.isStdio() ? Carrier::Stdio : overHttp;
    Rpc &rpc = *m_client.m_rpc;
    if (!rpc.transport() || rpc.transport()->carrier() != carrier)
        rpc.attach(makeTransport(m_client.m_server, carrier, m_client.m_http, m_client.m_traffic, &rpc));
    m_client.m_info.carrier = carrier;
    m_client.m_info.protocolVersion = m_current == Greeting::Discover ? QString(modernVersion) : m_legacyVersion;
    if (m_current == Greeting::Discover)
        discover();
    else
        initialize();
}

void Handshake::greet(Request request, void (Handshake::*take)(const Reply &))
{
    request.step = Step::Handshake;
    request.repeatable = true;
    m_client.m_rpc->request(m_client.framed(std::move(request)), this, [this, take](const Result<Reply> &reply) {
        if (reply)
            (this->*take)(*reply);
        else
            takeFailure(reply.error());
    });
}

void Handshake::discover()
{
    Request request{.method = "server/discover"};
    if (m_client.m_server.isStdio() && !m_plan.isEmpty() && !m_askedAgain)
        request.timeout = stdioProbeTimeout;
    greet(request, &Handshake::takeDiscovery);
}

void Handshake::takeDiscovery(const Reply &reply)
{
    const qint64 code = reply.errorCode().value_or(0);
    const json::Value &data = reply.error["data"];
    if (code == UnsupportedVersion) {
        takeVersions(data["supported"].toStringList() + data["supportedVersions"].toStringList(), reply);
    } else if (code == HeaderMismatch || code == CapabilityMissing) {
        finish(fail(reply.successful(Step::Handshake).error()));
    } else if (reply.error.exists()) {
        takeFailure(reply.successful(Step::Handshake).error());
    } else if (const QStringList offered = reply.result["supportedVersions"].toStringList(); offered.isEmpty()) {
        takeFailure({.kind = Error::Kind::Protocol,
                     .step = Step::Handshake,
                     .cause = Tr::tr("The server's discovery result names no protocol version."),
                     .advice = Tr::tr("It may be an older server; let the version be detected."),
                     .exchange = reply.exchange});
    } else if (!offered.contains(modernVersion)) {
        takeVersions(offered, reply);
    } else {
        const json::Value &serverInfo = reply.result["_meta"][metaKey("serverInfo")];
        learn(modernVersion, reply.result, serverInfo.exists() ? serverInfo : reply.result["serverInfo"]);
        finish({});
    }
}

void Handshake::takeVersions(const QStringList &offered, const Reply &reply)
{
    const auto shared = std::ranges::find_if(knownVersions(), [&](const QString &v) { return offered.contains(v); });
    if (shared == knownVersions().begin() && !std::exchange(m_askedAgain, true)) {
        discover();
    } else if (shared != knownVersions().end() && *shared != modernVersion && m_plan.contains(Greeting::Initialize)) {
        m_legacyVersion = *shared;
        next();
    } else {
        finish(fail(versionMismatch(offered.join(", "), reply.exchange)));
    }
}

void Handshake::initialize()
{
    greet({.method = "initialize",
           .params = json::Value::object({{"protocolVersion", m_legacyVersion},
                                          {"capabilities", m_client.capabilities()},
                                          {"clientInfo", m_client.clientInfo()}})},
          &Handshake::takeInitialization);
}

void Handshake::takeInitialization(const Reply &reply)
{
    if (reply.error.exists()) {
        takeFailure(reply.successful(Step::Handshake).error());
        return;
    }
    const QString version = reply.result["protocolVersion"].toString();
    if (!knownVersions().contains(version) || version == modernVersion) {
        takeFailure(versionMismatch(version.isEmpty() ? Tr::tr("none") : version.left(100), reply.exchange));
        return;
    }
    if (const QString &pinned = m_client.m_server.protocolVersion; !pinned.isEmpty() && pinned != version) {
        emit m_client.logged(
            {.level = "warning", .text = Tr::tr("We offered %1, and the server chose %2.").arg(pinned, version)});
    }
    learn(version, reply.result, reply.result["serverInfo"]);
    m_client.m_rpc->post(rpcMessage({{"method", "notifications/initialized"}}), this, [this](const Result<> &sent) {
        // Servers that need no such notice refuse it in many ways, and work all the same.
        finish(sent || sent.error().kind == Error::Kind::Protocol ? Result<>() : sent);
    });
}

void Handshake::takeFailure(const Error &error)
{
    const bool probing = m_current == Greeting::Discover;
    const bool silentChild = probing && m_client.m_server.isStdio() && error.kind == Error::Kind::Timeout;
    const bool droppedProbe = probing && error.kind == Error::Kind::Transport && error.mayHaveRun;
    if (!m_telling || m_current == Greeting::Initialize)
        m_telling = error;
    if (error.kind != Error::Kind::Protocol && !silentChild && !droppedProbe) {
        const bool lastResort = m_current == Greeting::InitializeOverSse && error.kind == Error::Kind::Timeout;
        finish(fail(lastResort ? *m_telling : error));
        return;
    }
    // It may only be slow to start, and then refuse `initialize`.
    if (silentChild && !m_plan.isEmpty() && !std::exchange(m_askedAgain, true))
        m_plan += Greeting::Discover;
    const int status = error.httpStatus;
    if (m_current == Greeting::Initialize && status != 400 && status != 404 && status != 405)
        m_plan.removeOne(Greeting::InitializeOverSse);
    next();
}

void Handshake::learn(const QString &version, const json::Value &result, const json::Value &serverInfo)
{
    ServerInfo &info = m_client.m_info;
    info.protocolVersion = version;
    info.name = serverInfo[serverInfo["title"].isString() ? "title" : "name"].toString();
    info.version = serverInfo["version"].toString();
    info.instructions = result["instructions"].toString();
    info.capabilities = result["capabilities"];
    info.handshake = result;
}

void Handshake::finish(const Result<> &outcome)
{
    deleteLater();
    deliver(parent(), std::move(m_done), outcome.map_error([](Error error) {
        error.mayHaveRun = false;
        return error;
    }));
}

} // namespace mcpdesk::mcp

#include "app/mcp/Handshake.h"

#include "app/base/Log.h"
#include "app/mcp/HttpFailure.h"
#include "app/mcp/Rpc.h"

namespace mcpdesk::mcp {
namespace {

/// Some legacy servers ignore a method that they do not know.
constexpr std::chrono::seconds stdioProbeWait{2};
constexpr std::chrono::seconds httpProbeWait{4};
/// For HTTP+SSE where little speaks for it: a Streamable HTTP server opens a stream too, and names no endpoint.
constexpr std::chrono::seconds unlikelySseWait{8};
/// The newest revision whose `initialize` has no member that strict servers are known to refuse.
constexpr QLatin1String plainVersion("2025-03-26");
/// Never published, but the TypeScript SDK knows it.
constexpr QLatin1String draftVersion("2024-10-07");

QString versionAdvice()
{
    return Tr::tr("MCP Desk speaks %1.").arg(knownVersions().join(", "));
}

Error versionMismatch(const QString &offered, ExchangeId exchange)
{
    return {.kind = Error::Kind::Protocol,
            .step = Step::Handshake,
            .cause = Tr::tr("The server offers only these protocol versions: %1.").arg(offered),
            .advice = versionAdvice(),
            .exchange = exchange};
}

QStringList versionsOfferedIn(const Reply &reply)
{
    const json::Value &source = reply.errorCode() == UnsupportedVersion ? reply.error["data"] : reply.result;
    return source["supported"].toStringList() + source["supportedVersions"].toStringList();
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
    m_expectsModern = hint.version == modernVersion;
    m_probeWait.setSingleShot(true);
    m_probeWait.setInterval(client.m_server.isStdio() ? stdioProbeWait : httpProbeWait);
    m_probeWait.callOnTimeout([this] { leaveProbe({net::Fault::DiscoverIgnored}); });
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
    m_probeWait.stop();
    if (m_plan.isEmpty())
        return giveUp(m_clearestFailure);
    m_current = m_plan.takeFirst();
    using Carrier = ServerInfo::Carrier;
    const Carrier overHttp = m_current == Greeting::InitializeOverSse ? Carrier::Sse : Carrier::StreamableHttp;
    const Carrier carrier = m_client.m_server.isStdio() ? Carrier::Stdio : overHttp;
    Rpc &rpc = *m_client.m_rpc;
    if (!rpc.transport() || rpc.transport()->carrier() != carrier) {
        // The program answered the probe, and has already exited.
        if (m_childWasProbed && !m_probeFault)
            m_probeFault = {net::Fault::DiscoverFatal};
        m_childWasProbed = false;
        rpc.attach(makeTransport(m_client.m_server, carrier, m_client.m_http, m_client.m_traffic, &rpc));
    }
    m_client.m_info.carrier = carrier;
    m_client.m_info.protocolVersion = m_current == Greeting::Discover ? QString(modernVersion) : m_legacyVersion;
    if (m_current == Greeting::Discover)
        discover();
    else
        initialize();
}

void Handshake::greet(Request request, Callback<Reply> take)
{
    request.step = Step::Handshake;
    request.repeatable = true;
    const bool probes = m_current == Greeting::Discover;
    m_client.m_rpc->request(m_client.framed(std::move(request)), this,
                            [this, take, probes, turn = ++m_turn](const Result<Reply> &reply) {
                                if (turn == m_turn)
                                    take(reply);
                                else if (probes && reply && m_done)
                                    takeLateDiscovery(*reply);
                            });
}

void Handshake::discover()
{
    const bool mayLeave = m_plan.contains(Greeting::Initialize) && !m_expectsModern && !m_askedAgain;
    Request request{.method = "server/discover", .tentative = mayLeave};
    if (mayLeave) {
        // The clock stands still while the user signs in.
        request.onInFlight = [this, turn = m_turn + 1](bool inFlight) {
            if (turn == m_turn)
                inFlight ? m_probeWait.start() : m_probeWait.stop();
        };
    }
    m_childWasProbed = m_client.m_server.isStdio();
    greet(request, [this](const Result<Reply> &reply) {
        m_probeWait.stop();
        if (reply)
            takeDiscovery(*reply);
        else
            takeProbeFailure(reply.error());
    });
}

void Handshake::takeDiscovery(const Reply &reply)
{
    const qint64 code = reply.errorCode().value_or(0);
    const QStringList offered = versionsOfferedIn(reply);
    if (!reply.error.exists() && offered.contains(modernVersion)) {
        const json::Value &serverInfo = reply.result["_meta"][metaKey("serverInfo")];
        learn(modernVersion, reply.result, serverInfo.exists() ? serverInfo : reply.result["serverInfo"]);
        finish({});
    } else if (!offered.isEmpty()) {
        takeVersions(offered, reply);
    } else if (reply.error.exists()) {
        takeProbeFailure(reply.successful(Step::Handshake).error(),
                         code == HeaderMismatch || code == CapabilityMissing ? Weight::Understood : Weight::Probe);
    } else {
        takeProbeFailure({.kind = Error::Kind::Protocol,
                          .step = Step::Handshake,
                          .cause = Tr::tr("The server's discovery result names no protocol version."),
                          .advice = Tr::tr("It may be an older server."),
                          .exchange = reply.exchange});
    }
}

void Handshake::takeVersions(const QStringList &offered, const Reply &reply)
{
    const auto shared = std::ranges::find_if(knownVersions(), [&](const QString &v) { return offered.contains(v); });
    if (shared == knownVersions().begin() && !std::exchange(m_askedAgain, true))
        return discover();
    const bool legacy = shared != knownVersions().end() && *shared != modernVersion;
    if (legacy)
        m_legacyVersion = *shared;
    takeProbeFailure(versionMismatch(offered.join(", "), reply.exchange), legacy ? Weight::Probe : Weight::Understood);
}

void Handshake::takeProbeFailure(const Error &error, Weight weight)
{
    qCDebug(mcpLog) << "server/discover failed:" << error.cause;
    keep(error, weight);
    const bool denied = error.step == Step::Challenge && (error.httpStatus == 401 || error.httpStatus == 403);
    const bool mayGoOn = m_plan.contains(Greeting::Initialize);
    if (error.kind == Error::Kind::Protocol) {
        next();
    } else if (denied && mayGoOn) {
        m_signInFailed = error.remedy == Error::Remedy::None;
        leaveProbe({.fault = net::Fault::DiscoverRefused, .exchange = error.exchange});
    } else if (error.kind == Error::Kind::Timeout && error.step == Step::Handshake && mayGoOn) {
        leaveProbe({net::Fault::DiscoverIgnored});
    } else if (error.kind == Error::Kind::Transport && error.mayHaveRun && mayGoOn) {
        m_probeFault = {.fault = net::Fault::DiscoverFatal, .exchange = error.exchange};
        next();
    } else {
        giveUp(m_weight > Weight::Probe && error.kind != Error::Kind::SignIn ? m_clearestFailure : error);
    }
}

void Handshake::leaveProbe(net::SeenFault fault)
{
    m_probeFault = std::move(fault);
    if (!std::exchange(m_askedAgain, true))
        m_plan += Greeting::Discover;
    next();
}

void Handshake::takeLateDiscovery(const Reply &reply)
{
    // The server was only slow.
    m_probeFault.reset();
    if (!versionsOfferedIn(reply).contains(modernVersion)) {
        m_plan.removeOne(Greeting::Discover);
        return;
    }
    m_childWasProbed = false;
    // A child has `initialize` in its input already, and may have chosen its era by it.
    if (!m_client.m_server.isStdio() && m_plan.removeOne(Greeting::Discover)) {
        m_client.m_rpc->attach(nullptr);
        m_plan.prepend(m_current);
        m_plan.prepend(Greeting::Discover);
        next();
    }
}

void Handshake::initialize()
{
    Request request{.method = "initialize",
                    .params = json::Value::object({{"protocolVersion", m_legacyVersion},
                                                   {"capabilities", m_client.capabilities()},
                                                   {"clientInfo", m_client.clientInfo()}}),
                    .tentative = m_signInFailed};
    // If this needs a sign-in too, the probe was refused for a good reason.
    request.onInFlight = [this](bool inFlight) {
        if (!inFlight && m_probeFault && m_probeFault->fault == net::Fault::DiscoverRefused)
            m_probeFault.reset();
    };
    if (m_current == Greeting::InitializeOverSse && m_weight >= Weight::Greeting &&
        !QList{200, 404, 405}.contains(m_clearestFailure.httpStatus)) {
        const auto usual = m_client.m_server.timeout.value_or(defaultTimeout);
        request.timeout = usual.count() > 0 && usual < unlikelySseWait ? usual : unlikelySseWait;
    }
    greet(request, [this](const Result<Reply> &reply) {
        if (reply)
            takeInitialization(*reply);
        else
            takeInitializeFailure(reply.error(), QList{400, 422, 500}.contains(reply.error().httpStatus));
    });
}

void Handshake::takeInitialization(const Reply &reply)
{
    if (versionsOfferedIn(reply).contains(modernVersion) && reply.error.exists() &&
        m_plan.removeOne(Greeting::Discover)) {
        m_plan.prepend(Greeting::Discover);
        return next();
    }
    if (reply.error.exists())
        return takeInitializeFailure(reply.successful(Step::Handshake).error(), reply.errorCode() != MethodNotFound);
    const QString version = reply.result["protocolVersion"].toString();
    if ((!knownVersions().contains(version) && version != draftVersion) || version == modernVersion) {
        m_childWasProbed = false;
        return takeInitializeFailure(
            versionMismatch(version.isEmpty() ? Tr::tr("none") : version.left(100), reply.exchange), false);
    }
    if (version == draftVersion)
        emit m_client.tolerated({.fault = net::Fault::VersionUnknown, .exchange = reply.exchange});
    if (const QString &pinned = m_client.m_server.protocolVersion; !pinned.isEmpty() && pinned != version) {
        emit m_client.logged(
            {.level = "warning", .text = Tr::tr("We offered %1, and the server chose %2.").arg(pinned, version)});
    }
    learn(version, reply.result, reply.result["serverInfo"]);
    m_legacyVersion = std::min(m_legacyVersion, version);
    // It is too late now for the probe's answer to change the era.
    m_plan.removeOne(Greeting::Discover);
    m_client.m_rpc->post(rpcMessage({{"method", "notifications/initialized"}}), this, [this](const Result<> &sent) {
        // Servers that need no such notice refuse it in many ways, and work all the same.
        if (!sent && sent.error().kind != Error::Kind::Protocol)
            giveUp(sent.error());
        else if (!sent && isAboutVersion(sent.error().cause) && offerOlder(sent.error()))
            next();
        else
            succeed();
    });
}

void Handshake::takeInitializeFailure(Error error, bool refused)
{
    qCDebug(mcpLog) << "initialize failed:" << error.cause;
    using Kind = Error::Kind;
    const Transport *transport = m_client.m_rpc->transport();
    const bool overSse = m_current == Greeting::InitializeOverSse;
    // The transport is gone only if its stream had opened.
    const bool streams = overSse && (!transport || transport->hasSharedStream());
    const bool blamesVersion = refused && isAboutVersion(error.cause);
    if (error.kind == Kind::SignIn && m_signInFailed)
        return giveUp(m_clearestFailure);
    if (error.kind == Kind::Cancelled || (error.kind == Kind::SignIn && !suggestsOldTransport(error)))
        return giveUp(error);
    if (!blamesVersion && restartChild())
        return;
    // Since this fails too, the probe was not to blame; unless it has brought an HTTP server down.
    if (!blamesVersion && error.step != Step::Connect)
        m_probeFault.reset();
    if (error.kind == Kind::Timeout && streams) {
        error.advice = Tr::tr("Its event stream is open, so a proxy may be holding the events back.");
    } else if (error.kind == Kind::Timeout && m_client.m_server.isStdio()) {
        error.advice = Tr::tr("If it is only slow to start, raise the timeout. Otherwise check that the command serves "
                              "MCP on stdio, and writes out each answer as one line.");
    }
    const bool unlikely = error.kind == Kind::Timeout && !QList{200, 404, 405}.contains(m_clearestFailure.httpStatus);
    keep(error, !overSse ? Weight::Greeting : streams && !unlikely ? Weight::Understood : Weight::Guess);
    if (!overSse && error.kind != Kind::Protocol && error.kind != Kind::SignIn)
        return giveUp(error);
    if (refused && (streams || !overSse) && offerOlder(error))
        return next();
    if (!overSse && (blamesVersion || !suggestsOldTransport(error)))
        m_plan.removeOne(Greeting::InitializeOverSse);
    if (error.kind == Kind::SignIn)
        m_plan.removeOne(Greeting::Discover);
    m_offerFault.reset();
    if (m_client.m_server.protocolVersion.isEmpty())
        m_legacyVersion = knownVersions().at(1);
    next();
}

bool Handshake::offerOlder(const Error &error)
{
    QStringList older = knownVersions();
    older.removeIf([this](const QString &version) { return version >= m_legacyVersion; });
    const bool blamesVersion = isAboutVersion(error.cause);
    if (!m_client.m_server.protocolVersion.isEmpty() ||
        (blamesVersion ? older.isEmpty() : !older.contains(plainVersion)))
        return false;
    const auto named = std::ranges::find_if(older, [&error](const QString &it) { return error.cause.contains(it); });
    m_legacyVersion = !blamesVersion ? QString(plainVersion) : named == older.end() ? older.first() : *named;
    if (!m_offerFault)
        m_offerFault = {blamesVersion ? net::Fault::VersionRefused : net::Fault::GreetingRefused, {}, error.exchange};
    m_plan.prepend(m_current);
    return true;
}

bool Handshake::restartChild()
{
    if (!m_childWasProbed)
        return false;
    m_probeFault = {net::Fault::DiscoverFatal};
    m_client.m_rpc->attach(nullptr);
    m_plan.prepend(Greeting::Initialize);
    next();
    return true;
}

void Handshake::keep(const Error &error, Weight weight)
{
    if (weight > m_weight) {
        m_clearestFailure = error;
        m_weight = weight;
    }
}

void Handshake::learn(const QString &version, const json::Value &result, const json::Value &serverInfo)
{
    qCDebug(mcpLog) << "speaking" << version;
    ServerInfo &info = m_client.m_info;
    info.protocolVersion = version;
    info.name = serverInfo[serverInfo["title"].isString() ? "title" : "name"].toString();
    info.version = serverInfo["version"].toString();
    info.instructions = result["instructions"].toString();
    info.capabilities = result["capabilities"];
    info.handshake = result;
}

void Handshake::succeed()
{
    for (const std::optional<net::SeenFault> &fault : {m_probeFault, m_offerFault}) {
        if (fault)
            emit m_client.tolerated(*fault);
    }
    finish({});
}

void Handshake::giveUp(Error error)
{
    const store::Server &server = m_client.m_server;
    if (error.kind == Error::Kind::Protocol && isAboutVersion(error.cause))
        error.advice = versionAdvice();
    if (error.step == Step::Connect && m_probeFault && m_probeFault->fault == net::Fault::DiscoverFatal) {
        error.cause = Tr::tr("The server went down when it got server/discover. %1").arg(error.cause);
        error.advice =
            Tr::tr("Start it again, and pin the protocol version, as with --protocol %1.").arg(m_legacyVersion);
        error.remedy = Error::Remedy::EditServer;
    }
    if (error.kind == Error::Kind::Protocol &&
        (!server.protocolVersion.isEmpty() || server.transport != store::Server::Transport::Detect)) {
        error.advice += u' ' + Tr::tr("The protocol version or the transport is pinned; try letting it be detected.");
        error.remedy = Error::Remedy::EditServer;
    }
    finish(fail(error));
}

void Handshake::finish(const Result<> &outcome)
{
    m_probeWait.stop();
    ++m_turn;
    deleteLater();
    deliver(parent(), std::exchange(m_done, {}), outcome.map_error([](Error error) {
        error.mayHaveRun = false;
        return error;
    }));
}

} // namespace mcpdesk::mcp

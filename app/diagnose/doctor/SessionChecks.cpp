#include "app/assistants/Imitation.h"
#include "app/checks/catalog/Lint.h"
#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/diagnose/doctor/Visit.h"
#include "app/mcp/SessionLoss.h"
#include "app/reports/Text.h"

#include <QUuid>

namespace mcpdesk::diagnose {

namespace {

desk::Session *sessionAs(Visit &visit, const std::optional<assistants::Preset> &assistant, bool watchesLists)
{
    store::Server server = assistant ? assistants::imitating(*assistant, visit.server) : visit.server;
    // A program may have to be downloaded before it starts.
    if (!server.isStdio())
        server.timeout = visit.patience();
    if (visit.tokens) {
        // An account of its own keeps the saved sign-in out of it.
        server.account = QUuid::createUuid().toString();
        server.oauth = {};
        server.headers += {"Authorization", "Bearer " + QString::fromUtf8(visit.tokens->access)};
    }
    const mcp::ClientOptions client{.identity = assistant ? assistants::identityOf(*assistant) : mcp::Identity(),
                                    .watchesLists = watchesLists};
    return new desk::Session(visit.desk, server, {.client = client, .recallsProtocol = false}, visit.owner);
}

/// The newest exchange of this checkup's sessions that fits.
const net::Exchange *findExchange(const Visit &visit, const std::function<bool(const net::Exchange &)> &fits)
{
    const QList<net::Exchange> &all = visit.desk.traffic().exchanges();
    const auto found = std::find_if(all.rbegin(), all.rend(), [&](const net::Exchange &exchange) {
        return exchange.server == visit.diagnosis.server && exchange.started >= visit.diagnosis.started &&
               exchange.step >= Step::Handshake && fits(exchange);
    });
    return found == all.rend() ? nullptr : &*found;
}

Finding bufferedStream(const QString &cause, ExchangeId exchange)
{
    return {.id = "buffered-stream",
            .cause = cause,
            .rule = Tr::tr("Each event of a stream reaches the client as it is sent (MCP, Transports)."),
            .fix = Tr::tr("A proxy probably buffers SSE. Turn buffering and compression off for this path; nginx obeys "
                          "X-Accel-Buffering: no."),
            .exchange = exchange};
}

void failWithRejectedToken(Visit &visit, const Error &error)
{
    const net::Exchange *refusal = visit.desk.traffic().find(error.exchange);
    const auth::AccessChallenge challenge =
        refusal ? auth::challengeOf({refusal->status, refusal->responseHeaders, refusal->responseBody})
                : auth::AccessChallenge();
    if (challenge.error == u"insufficient_scope") {
        return visit.fail(
            {.id = "insufficient-scope",
             .cause = Tr::tr("The token lacks a scope that the server needs. It asks for: %1.")
                          .arg(reports::someOf(challenge.scopes)),
             .rule = Tr::tr("A client asks for the scopes that the 401 challenge names (MCP, Authorization)."),
             .fix = Tr::tr("Sign in with that scope. The server should name it in its first challenge."),
             .exchange = error.exchange});
    }
    const QString accountRule =
        Tr::tr("A server may refuse an account whose token is valid (RFC 9110, 403 Forbidden).");
    if (challenge.status == 403 && visit.tokens) {
        return visit.fail({.id = "account-refused",
                           .cause = Tr::tr("The server refuses the account that has just signed in: %1")
                                        .arg((challenge.error + ' ' + challenge.description).trimmed()),
                           .rule = accountRule,
                           .fix = Tr::tr("Check whether the account is suspended, or MCP is switched off for it."),
                           .exchange = error.exchange});
    }
    if (challenge.status == 403 || error.remedy == Error::Remedy::None)
        return visit.fail({.id = "account-refused",
                           .cause = error.cause,
                           .rule = accountRule,
                           .fix = error.advice,
                           .exchange = error.exchange});
    if (!visit.tokens)
        return visit.fail("sign-in-needed", error,
                          Tr::tr("The saved sign-in has expired or was revoked. Sign in again."));
    const json::Value audience = claimsOf(visit.tokens->access)["aud"];
    const QString resource = visit.binding->resource;
    if (audience.exists() && audience.toString() != resource && !audience.toStringList().contains(resource)) {
        return visit.fail({.id = "wrong-audience",
                           .cause = Tr::tr("The server rejects a new token, whose audience is %1 and not %2.")
                                        .arg(reports::brief(audience), resource),
                           .rule = Tr::tr("A token is issued for the resource that the client names (RFC 8707)."),
                           .fix = Tr::tr("Have the authorization server honour the resource parameter."),
                           .exchange = error.exchange});
    }
    visit.fail({.id = "token-rejected",
                .cause = Tr::tr("The server rejects a token that its own issuer has just made."),
                .fix = Tr::tr("Check the issuer, audience and keys that it validates against, and that no proxy drops "
                              "the Authorization header."),
                .exchange = error.exchange});
}

void failWithSessionError(Visit &visit, const Error &error)
{
    if (error.kind == Error::Kind::SignIn)
        return failWithRejectedToken(visit, error);
    const net::Exchange *silent = findExchange(visit, [](const net::Exchange &exchange) {
        return exchange.responseHeaders.value("Content-Type").startsWith("text/event-stream") &&
               exchange.events.isEmpty();
    });
    if (error.kind == Error::Kind::Timeout && silent)
        return visit.fail(
            bufferedStream(Tr::tr("The server opens an event stream, but no event arrives."), silent->id));
    const net::Exchange *refused = visit.desk.traffic().find(error.exchange);
    if (mcp::isLostSession(error) || (refused && (error.httpStatus == 400 || error.httpStatus == 404) &&
                                      refused->responseBody.toLower().contains("session"))) {
        return visit.fail(
            {.id = "session-lost",
             .cause = Tr::tr("The server does not know the session that it has just opened. %1").arg(error.cause),
             .rule = Tr::tr("Mcp-Session-Id ties later requests to the handshake (MCP, Transports)."),
             .fix =
                 Tr::tr("Let that header through the proxy both ways, and send a session's requests to one instance."),
             .exchange = error.exchange});
    }
    visit.fail(error.step == Step::Launch ? QByteArray("server-exited")
                                          : (reports::stepKeyword(visit.check.step) + "-failed").toLatin1(),
               error);
}

void judgeHandshake(Visit &visit)
{
    const mcp::ServerInfo &info = visit.session->info();
    if (const net::Exchange *greeting = findExchange(visit, [](const net::Exchange &it) {
            return it.summary() == u"initialize" || it.summary() == u"server/discover";
        }))
        visit.check.exchange = greeting->id;
    const QList<mcp::LogEntry> &log = visit.session->log();
    if (const auto noise = std::ranges::find(log, mcp::LogEntry::Source::Stdout, &mcp::LogEntry::source);
        noise != log.end()) {
        visit.warn(
            {.id = "stdout-noise",
             .cause =
                 Tr::tr("The server prints text that is no message on stdout: %1").arg(reports::brief(noise->text)),
             .rule = Tr::tr("A server writes nothing but messages to stdout (MCP, stdio)."),
             .fix = Tr::tr("Log to stderr.")});
    }
    visit.pass(Tr::tr("%1 %2, protocol %3.").arg(info.name, info.version, info.protocolVersion).trimmed());
}

/// Shakes hands once for each protocol version that an assistant offers.
void tryVersions(Visit &visit, QList<assistants::Preset> left, const std::function<void()> &done)
{
    left.removeIf([&visit](const assistants::Preset &preset) {
        return visit.evidence.versions.contains(preset.protocolVersion);
    });
    if (left.isEmpty() || !visit.server.protocolVersion.isEmpty())
        return done();
    const QString version = left.first().protocolVersion;
    desk::Session *session = sessionAs(visit, left.first(), false);
    session->setParent(visit.work);
    session->open(visit.work, [=, &visit](const Result<> &opened) {
        const QString answered = session->info().protocolVersion;
        visit.evidence.versions.insert(version, !opened              ? opened.error().cause
                                                : answered > version ? Tr::tr("The server insists on %1.").arg(answered)
                                                                     : QString());
        session->close(visit.work, [=, &visit] { tryVersions(visit, left, done); });
    });
}

/// The stream on which the server speaks unasked is the first thing that a buffering proxy holds back.
void awaitOpenStream(Visit &visit, const std::function<void()> &done)
{
    const auto isHeld = [](const net::Exchange &exchange) {
        return exchange.method == "GET" && !exchange.headMs && !exchange.totalMs;
    };
    const net::Exchange *held = findExchange(visit, isHeld);
    if (!held)
        return done();
    auto *timer = new QTimer(visit.work);
    const auto look = [=, &visit, id = held->id] {
        const net::Exchange *stream = visit.desk.traffic().find(id);
        const bool stillHeld = stream && isHeld(*stream);
        if (stillHeld && timer->isActive())
            return;
        if (stillHeld)
            visit.warn(bufferedStream(
                Tr::tr("The stream for the server's own messages does not open, so notifications are late or lost."),
                id));
        later(visit.work, done);
        timer->stop();
        visit.desk.traffic().disconnect(timer);
    };
    QObject::connect(&visit.desk.traffic(), &net::TrafficLog::updated, timer, look);
    timer->callOnTimeout(look);
    timer->setSingleShot(true);
    timer->start(std::min<std::chrono::milliseconds>(visit.patience(), std::chrono::seconds(4)));
}

void judgeCatalog(Visit &visit, const checks::LintReport &report)
{
    const checks::Snapshot &catalog = visit.evidence.catalog;
    if (const net::Exchange *listing =
            findExchange(visit, [](const net::Exchange &it) { return it.summary() == u"tools/list"; }))
        visit.check.exchange = listing->id;
    if (catalog.tools.size() + catalog.prompts.size() + catalog.resources.size() + catalog.resourceTemplates.size() ==
        0) {
        visit.warn({.id = "empty-catalog",
                    .cause = Tr::tr("The server lists nothing."),
                    .fix = Tr::tr("Check the account's scopes and plan, and that the server registers its tools.")});
    }
    if (const qsizetype errors = report.count(checks::LintFinding::Severity::Error); errors > 0) {
        const checks::LintFinding &first = report.findings.first();
        visit.warn({.id = first.rule == u"listing" ? "broken-listing" : "invalid-tools",
                    .cause = Tr::tr("Errors in the catalog: %1. The first: %2")
                                 .arg(QString::number(errors), (first.place() + ' ' + first.message).trimmed()),
                    .fix = Tr::tr("Lint lists them all.")});
    }
    const QString counts = Tr::tr("Tools: %1, prompts: %2, resources: %3.")
                               .arg(QString::number(catalog.tools.size()), QString::number(catalog.prompts.size()),
                                    QString::number(catalog.resources.size()));
    awaitOpenStream(visit, [&visit, counts] {
        tryVersions(visit, assistants::assistants(), [&visit, counts] { visit.pass(counts); });
    });
}

} // namespace

void checkHandshake(Visit &visit)
{
    if (visit.tokens && visit.tokens->dpop)
        return visit.skip(
            Tr::tr("The trial's token is bound to a key (DPoP). Sign in, and run the doctor without a trial."));
    if (visit.evidence.wantsSignIn && !visit.tokens && !visit.desk.grants().find(visit.server))
        return visit.skip(Tr::tr("It needs a saved sign-in, or a trial one."));
    visit.session = sessionAs(visit, visit.options.assistant, true);
    visit.session->open(visit.work, [&visit](const Result<> &opened) {
        if (opened)
            judgeHandshake(visit);
        else
            failWithSessionError(visit, opened.error());
    });
}

void checkCatalog(Visit &visit)
{
    if (!visit.session)
        return visit.skip(Tr::tr("There is no session."));
    if (const QString &pinned = visit.session->server().protocolVersion;
        !pinned.isEmpty() && visit.session->info().protocolVersion <= pinned)
        visit.evidence.versions.insert(pinned, {});
    checks::takeSnapshot(*visit.session, visit.work, [&visit](const Result<checks::Snapshot> &catalog) {
        if (!catalog)
            return failWithSessionError(visit, catalog.error());
        visit.evidence.catalog = *catalog;
        inBackground(
            visit.work, [catalog] { return checks::lint(*catalog, {}); },
            [&visit](const checks::LintReport &report) { judgeCatalog(visit, report); });
    });
}

} // namespace mcpdesk::diagnose

#include "app/base/Async.h"
#include "app/diagnose/doctor/Visit.h"
#include "app/mcp/HttpFailure.h"
#include "app/mcp/Protocol.h"
#include "app/net/Address.h"
#include "app/net/Challenge.h"
#include "app/vendors/Service.h"

#include <QRegularExpression>

namespace mcpdesk::diagnose {

namespace {

constexpr qsizetype longestKnockReply = qsizetype{256} * 1024;

bool isEventStream(const net::Response &response)
{
    return response.ok() && response.mediaType() == "text/event-stream";
}

bool isJsonRpc(const net::Response &response)
{
    // How well it is labelled and encoded is for the handshake to judge.
    return (response.body.contains("\"jsonrpc\"") && !response.body.trimmed().startsWith('<')) ||
           response.headers.has("Mcp-Session-Id");
}

bool challengesForToken(const net::Response &response)
{
    const QList<net::Challenge> challenges = net::parseChallenges(response.headers.value("WWW-Authenticate"));
    return std::ranges::any_of(challenges,
                               [](const net::Challenge &it) { return it.scheme == u"bearer" || it.scheme == u"dpop"; });
}

QString quoteOf(const net::Response &response)
{
    constexpr qsizetype longest = 300;
    const QString status = Tr::tr("HTTP %1").arg(response.status);
    return response.body.isEmpty() || isWebPage(response)
               ? status
               : status + ": " + QString::fromUtf8(response.body.left(longest)).simplified();
}

QString shownUrl(const QUrl &url)
{
    return url.toDisplayString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment);
}

/// Ends the session that a knock may have opened.
void leave(Visit &visit, net::Request request, const Result<net::Response> &reply, const Callback<net::Response> &done)
{
    if (!reply || !reply->headers.has("Mcp-Session-Id"))
        return done(reply);
    request.method = "DELETE";
    request.body.clear();
    request.headers.set("Mcp-Session-Id", reply->headers.value("Mcp-Session-Id"));
    visit.http->plain().send(request, visit.work, [done, reply](const auto &) { done(reply); });
}

/// Sends what a client sends first, with the server's own headers and no token. It hangs up on an event stream.
void knock(Visit &visit, const QByteArray &method, const QUrl &url, const Callback<net::Response> &done)
{
    const json::Value params = json::Value::object(
        {{"protocolVersion", mcp::knownVersions().at(1)},
         {"capabilities", json::Value::object()},
         {"clientInfo", json::Value::object({{"name", "MCP Desk"}, {"version", MCPDESK_VERSION}})}});
    net::Request request{.method = method,
                         .url = url,
                         .headers = visit.http->customHeaders(),
                         .step = Step::Challenge,
                         .timeout = visit.patience(),
                         .repeatable = true,
                         .followRedirects = false};
    request.headers.set("Accept", method == "GET" ? "text/event-stream" : "application/json, text/event-stream");
    if (method == "POST") {
        request.headers.set("Content-Type", "application/json");
        request.body = json::print(
            json::Value::object({{"jsonrpc", "2.0"}, {"id", 0}, {"method", "initialize"}, {"params", params}}));
    }
    auto *context = new QObject(visit.work);
    const auto reply = std::make_shared<net::Response>();
    const auto finish = [=, &visit](const Result<> &outcome) {
        later(visit.work, [=, &visit] { leave(visit, request, outcome.map([&] { return *reply; }), done); });
        delete context;
    };
    const auto onHead = [reply, finish](const net::Response &head) {
        *reply = head;
        if (isEventStream(head))
            finish({});
    };
    const auto onData = [reply, finish](const QByteArray &bytes) {
        reply->body += bytes.left(longestKnockReply - reply->body.size());
        // An event stream under another label need not end either.
        if (reply->ok() && reply->body.endsWith("\n\n") && isJsonRpc(*reply))
            finish({});
    };
    visit.http->plain().stream(request, context, {.onHead = onHead, .onData = onData, .onEnd = finish});
}

/// Paperclip asks for a sign-in even where nobody could complete one.
void checkPaperclipAccounts(Visit &visit, const std::function<void()> &next)
{
    const net::Request request{.url = QUrl(net::originOf(visit.server.url) + "/api/health"),
                               .step = Step::Challenge,
                               .timeout = visit.patience(),
                               .repeatable = true,
                               .followRedirects = false};
    visit.http->plain().send(request, visit.work, [&visit, next](const Result<net::Response> &reply) {
        const json::Value health = reply ? json::parse(reply->body).value_or(json::Value()) : json::Value();
        if (const std::optional<Error> lack = vendors::missingPaperclipAccounts(health))
            visit.report({.id = "no-accounts", .cause = lack->cause, .fix = lack->advice, .exchange = reply->exchange});
        next();
    });
}

void judgeUnauthorized(Visit &visit, const net::Response &reply)
{
    const QList<net::Challenge> challenges = net::parseChallenges(reply.headers.value("WWW-Authenticate"));
    if (visit.http->customHeaders().has("Authorization")) {
        return visit.fail(
            {.id = "header-rejected",
             .cause = Tr::tr("The server rejects the Authorization header in its settings (%1).").arg(quoteOf(reply)),
             .fix = Tr::tr("Replace the token, which may have expired. To sign in instead, remove the header.")});
    }
    if (!challenges.isEmpty() && !challengesForToken(reply)) {
        return visit.fail(
            {.id = "not-bearer",
             .cause = Tr::tr("The server asks for \"%1\" authentication, which assistants cannot sign in to.")
                          .arg(challenges.first().scheme),
             .fix = Tr::tr("Exempt the MCP and /.well-known paths from the proxy's own login.")});
    }
    visit.evidence.wantsSignIn = true;
    visit.evidence.discovery.challenge = auth::challengeOf(reply);
    if (challenges.isEmpty()) {
        const auto renamed = std::ranges::find_if(
            reply.headers, [](const net::Header &it) { return it.name.toLower().endsWith("-www-authenticate"); });
        visit.warn(
            {.id = renamed == reply.headers.end() ? "no-challenge" : "challenge-renamed",
             .cause = renamed == reply.headers.end()
                          ? Tr::tr("The 401 has no WWW-Authenticate header.")
                          : Tr::tr("A gateway renamed the WWW-Authenticate header to %1.").arg(renamed->name),
             .rule = Tr::tr("A 401 carries a WWW-Authenticate header (RFC 9110, 15.5.2)."),
             .fix = Tr::tr("Send WWW-Authenticate: Bearer resource_metadata=\"…\", and let it through any gateway.")});
    } else if (reply.status == 403) {
        visit.report({.id = "challenge-as-403",
                      .cause = Tr::tr("A request with no token gets 403, and assistants start a sign-in only on 401."),
                      .fix = Tr::tr("Answer 401 where the token is missing or invalid.")});
    }
    checkClock(visit, reply);
    visit.pass(Tr::tr("The server asks for a sign-in."));
}

Finding forbiddenFinding(const net::Response &reply)
{
    static const QRegularExpression aboutHost(R"(\b(host|origin)\b)", QRegularExpression::CaseInsensitiveOption);
    if (reply.status == 421 || (!isWebPage(reply) && QString::fromUtf8(reply.body).contains(aboutHost))) {
        return {
            .id = "host-rejected",
            .cause = Tr::tr("The server does not accept the host name that it is reached by (%1).").arg(quoteOf(reply)),
            .rule = Tr::tr("A server checks Host and Origin against DNS rebinding (MCP, Transports)."),
            .fix = Tr::tr(
                "Add the public name to the server's allowed hosts, or have the proxy send the one that it expects.")};
    }
    if (isWebPage(reply) || reply.headers.has("cf-mitigated")) {
        return {.id = "firewall-page",
                .cause = Tr::tr("A firewall or bot protection answers 403 with a web page."),
                .fix = Tr::tr("Exempt the MCP, OAuth and /.well-known paths; assistants are not browsers.")};
    }
    return {.id = "forbidden",
            .cause = Tr::tr("The server refuses, and offers no sign-in (%1).").arg(quoteOf(reply)),
            .fix =
                Tr::tr("Check that MCP is switched on, and whether the server wants a header or an allowed address.")};
}

Finding troubleFinding(const net::Response &reply)
{
    if (reply.status == 429)
        return {.id = "rate-limited",
                .cause = Tr::tr("The server's rate limit is reached (%1).").arg(quoteOf(reply)),
                .fix = Tr::tr("Wait, and look for a client that retries in a loop.")};
    if (reply.status == 502 || reply.status == 504)
        return {.id = "bad-gateway",
                .cause = Tr::tr("A proxy cannot reach the server behind it (%1).").arg(quoteOf(reply)),
                .fix = Tr::tr("Check that the server runs, on the port that the proxy forwards to.")};
    return {.id = "server-error",
            .cause = Tr::tr("The server fails or is switched off (%1).").arg(quoteOf(reply)),
            .fix = Tr::tr("Look at its log, and check that MCP is switched on.")};
}

Finding redirectFinding(const net::Response &reply, const QUrl &target)
{
    const auto bare = [](const QUrl &url) { return url.adjusted(QUrl::StripTrailingSlash).path(); };
    const QString rule =
        Tr::tr("A client drops the body on 301 and 302, and its token on leaving the origin (RFC 9110, 15.4).");
    if (bare(target) != bare(reply.url)) {
        return {.id = "redirect-elsewhere",
                .cause = Tr::tr("The server redirects to %1, perhaps a login page.").arg(shownUrl(target)),
                .fix = Tr::tr(
                    "If the endpoint has moved, use its new address. Otherwise answer 401 in place of the redirect.")};
    }
    if (!net::sameOrigin(target, reply.url)) {
        return {.id = "redirect-origin",
                .cause = Tr::tr("The server redirects to another origin: %1.").arg(shownUrl(target)),
                .rule = rule,
                .fix = Tr::tr("If that is its public address, use it. If not, a proxy hides the origin: pass on Host "
                              "and X-Forwarded-Proto.")};
    }
    return {.health = reply.status >= 307 ? Health::Warning : Health::Failure,
            .id = "redirect-slash",
            .cause = Tr::tr("The server redirects (HTTP %1) over a trailing slash, to %2.")
                         .arg(QString::number(reply.status), shownUrl(target)),
            .rule = rule,
            .fix = Tr::tr("Use that address, or serve both.")};
}

Finding noEndpointFinding(const net::Response &reply)
{
    if (isWebPage(reply) && reply.ok()) {
        return {.id = "html-page",
                .cause = Tr::tr("The address answers with an HTML page, such as a login page, in place of JSON."),
                .fix = Tr::tr("Use the MCP endpoint's address. If a login proxy is in front of it, exempt that path.")};
    }
    const bool blamesPath = reply.ok() || reply.status == 404 || reply.status == 405;
    return {.id = reply.ok() ? "not-mcp" : "no-endpoint",
            .cause = Tr::tr("No MCP endpoint answers here (%1).").arg(quoteOf(reply)),
            .fix = blamesPath
                       ? Tr::tr("Check the path, and that the proxy forwards POST to it.")
                       : Tr::tr("The server refuses the request itself. It may want a header; its log may say more.")};
}

/// The paths that are most often meant.
QList<QUrl> neighboursOf(const QUrl &url)
{
    const QString bare = url.path(QUrl::FullyEncoded).remove(QRegularExpression("/+$"));
    QList<QUrl> urls;
    for (const QString &path : QStringList{bare, bare + '/', bare + "/mcp", "/mcp", "/api/mcp"}) {
        QUrl other = url;
        other.setPath(path, QUrl::TolerantMode);
        if (path.size() > 1 && other != url && !urls.contains(other))
            urls += other;
    }
    return urls;
}

void searchNeighbours(Visit &visit, const net::Response &first, QList<QUrl> urls)
{
    if (urls.isEmpty())
        return visit.fail(noEndpointFinding(first));
    const QUrl url = urls.takeFirst();
    knock(visit, "POST", url, [=, &visit](const Result<net::Response> &reply) {
        if (!reply || !(isEventStream(*reply) || (reply->ok() && isJsonRpc(*reply)) || challengesForToken(*reply)))
            return searchNeighbours(visit, first, reply ? urls : QList<QUrl>());
        const bool slash = url.matches(first.url, QUrl::StripTrailingSlash);
        visit.fail({.id = slash ? "trailing-slash" : "wrong-path",
                    .cause = (slash ? Tr::tr("The address differs by a trailing slash from the MCP endpoint, %1.")
                                    : Tr::tr("The address is not the MCP endpoint; that is at %1."))
                                 .arg(shownUrl(url)),
                    .fix = Tr::tr("Use %1.").arg(shownUrl(url))});
    });
}

/// A server of 2024 takes no POST at its address, but opens a stream there.
void tryOldTransport(Visit &visit, const net::Response &first)
{
    knock(visit, "GET", first.url, [first, &visit](const Result<net::Response> &reply) {
        if (!reply || !(isEventStream(*reply) || challengesForToken(*reply)))
            return searchNeighbours(visit, first, neighboursOf(first.url));
        visit.check.exchange = reply->exchange;
        visit.server.transport = store::Server::Transport::Sse;
        visit.warn({.id = "old-transport",
                    .cause = Tr::tr("The server speaks only the HTTP+SSE transport of 2024."),
                    .rule = Tr::tr("Streamable HTTP replaced it in revision 2025-03-26."),
                    .fix = Tr::tr("Offer Streamable HTTP too; not every assistant falls back.")});
        if (isEventStream(*reply))
            visit.pass({});
        else
            judgeUnauthorized(visit, *reply);
    });
}

void judgeKnock(Visit &visit, const Result<net::Response> &answer)
{
    if (!answer && answer.error().kind == Error::Kind::Timeout) {
        return visit.fail(
            "no-answer", answer.error(),
            Tr::tr("The server hangs, or a proxy buffers its event stream. Turn the proxy's buffering off."));
    }
    if (!answer)
        return visit.fail("no-reply", answer.error());
    const net::Response &reply = *answer;
    visit.check.exchange = reply.exchange;
    const bool isPaperclip = vendors::recognise(visit.server.url) == vendors::Service::Paperclip;
    if (isPaperclip && reply.status == 404)
        return visit.fail("no-endpoint", vendors::missingPaperclipEndpoint());
    if (isPaperclip && reply.status == 401)
        return checkPaperclipAccounts(visit, [&visit, reply] { judgeUnauthorized(visit, reply); });
    if (reply.status == 401 || (reply.status == 403 && challengesForToken(reply)))
        return judgeUnauthorized(visit, reply);
    if (reply.status == 403 || reply.status == 421)
        return visit.fail(forbiddenFinding(reply));
    if (reply.status == 429 || reply.status >= 500)
        return visit.fail(troubleFinding(reply));
    if (reply.status / 100 == 3) {
        const QUrl target = reply.url.resolved(QUrl::fromEncoded(reply.headers.value("Location")));
        const bool isFirst = visit.check.findings.isEmpty();
        visit.report(redirectFinding(reply, target));
        if (!isFirst || visit.check.health == Health::Failure)
            return visit.end();
        return knock(visit, "POST", target, [&visit](const auto &next) { judgeKnock(visit, next); });
    }
    const bool refusesVersion = reply.status == 400 && mcp::isAboutVersion(quoteOf(reply));
    if (!isEventStream(reply) && !isJsonRpc(reply) && !refusesVersion)
        return tryOldTransport(visit, reply);
    checkClock(visit, reply);
    visit.pass(visit.server.headers.isEmpty() ? Tr::tr("The server answers without a sign-in.")
                                              : Tr::tr("The server answers, given the headers in its settings."));
}

} // namespace

void checkChallenge(Visit &visit)
{
    knock(visit, "POST", visit.server.url, [&visit](const auto &reply) { judgeKnock(visit, reply); });
}

} // namespace mcpdesk::diagnose

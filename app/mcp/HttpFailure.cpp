#include "app/mcp/HttpFailure.h"

#include <QRegularExpression>

namespace mcpdesk::mcp {
namespace {

struct ReplyAdvice {
    QString text;
    Error::Remedy remedy = Error::Remedy::None;
};

/// Only the first messages can show that the address is wrong; after them, it has worked.
std::optional<ReplyAdvice> adviceOnAddress(const net::Response &response)
{
    if (response.status == 404 || response.status == 405)
        return {{Tr::tr("Check the URL; an MCP endpoint often ends in /mcp."), Error::Remedy::EditServer}};
    if (response.ok() && !response.body.contains("jsonrpc") && !response.body.isEmpty()) {
        return {{response.mediaType() == "text/html"
                     ? Tr::tr("This is a web page, perhaps a sign-in page of a proxy. Check the URL.")
                     : Tr::tr("Check that the URL is an MCP endpoint, and look at the exchange."),
                 Error::Remedy::EditServer}};
    }
    return std::nullopt;
}

ReplyAdvice adviceForReply(const net::Response &response, Step step)
{
    using Remedy = Error::Remedy;
    static const QRegularExpression aboutHost(R"(\b(host|origin)\b)", QRegularExpression::CaseInsensitiveOption);
    const int status = response.status;
    const bool isPage = response.mediaType() == "text/html";
    if (status == 421 || (status == 403 && !isPage && QString::fromUtf8(response.body.left(300)).contains(aboutHost)))
        return {Tr::tr("The server does not accept this host name. Its operator must add it to the allowed hosts.")};
    if (status == 401 || status == 403)
        return {Tr::tr("Check this account's access, and any headers that the server needs."), Remedy::EditServer};
    if (const auto advice = step == Step::Handshake ? adviceOnAddress(response) : std::nullopt)
        return *advice;
    if (response.headers.has("Retry-After")) {
        return {
            Tr::tr("The server asks to wait (Retry-After: %1).").arg(QString(response.headers.value("Retry-After"))),
            Remedy::Retry};
    }
    if (status == 429)
        return {Tr::tr("Too many requests were sent; wait a while."), Remedy::Retry};
    if (status >= 500)
        return {Tr::tr("The fault is on the server's side; its log may say more."), Remedy::Retry};
    if (status == 413)
        return {Tr::tr("The request is larger than the server or its proxy takes; send less.")};
    if (status == 404 || status == 405) {
        return {Tr::tr("The same address answered earlier, so the server may be restarting, or a gateway may refuse "
                       "this request."),
                Remedy::Retry};
    }
    if (isPage)
        return {Tr::tr("A web page came back, perhaps from a firewall or a proxy's sign-in. Look at the exchange.")};
    if (response.ok())
        return {Tr::tr("Look at the exchange, and tell the server's maker.")};
    return {Tr::tr("Look at the exchange. The server may want a header, and its log may say more."),
            Remedy::EditServer};
}

} // namespace

Error httpFailure(const net::Response &response, Step step, const QString &unreadable)
{
    constexpr qsizetype longestQuote = 300;
    const int status = response.status;
    const QString quote = QString::fromUtf8(response.body.left(longestQuote)).simplified();
    QString cause = Tr::tr("The server answered HTTP %1.").arg(status);
    if (response.ok())
        cause = Tr::tr("The server's reply (HTTP %1) holds no answer. %2").arg(QString::number(status), unreadable);
    else if (!quote.isEmpty() && response.mediaType() != "text/html")
        cause = Tr::tr("The server answered HTTP %1: %2").arg(QString::number(status), quote);

    const bool denied = status == 401 || status == 403;
    const ReplyAdvice advice = adviceForReply(response, step);
    return {.kind = denied ? Error::Kind::SignIn : Error::Kind::Protocol,
            .step = denied ? Step::Challenge : step,
            .cause = cause,
            .advice = advice.text,
            .remedy = advice.remedy,
            .exchange = response.exchange,
            .httpStatus = status,
            .mayHaveRun = !isTurnedAway(status),
            .reason = quote.contains(u"temporarily_unavailable") ? Error::Reason::TemporarilyUnavailable
                                                                 : Error::Reason::Other};
}

bool isTurnedAway(int status)
{
    // Not 408, 409, 413, 424 or 499, which gateways also send after their upstream has done the work.
    return QList{301, 307, 308, 400, 401, 402, 403, 404, 405, 406, 407, 410, 411, 414, 415, 421, 422, 426, 429, 431}
        .contains(status);
}

bool answersARequest(const json::Value &message)
{
    // The Python SDK makes this id up for a request that it has not read.
    return message["id"].isNumber() || (message["id"].isString() && !message["id"].is("server-error"));
}

Error cutOff(Error refusal)
{
    refusal.cause = Tr::tr("The stream was cut before the answer came, perhaps by a proxy's limit on quiet streams, "
                           "and could not be resumed. %1")
                        .arg(refusal.cause);
    refusal.advice = Tr::tr("Raise the proxy's limit (proxy_read_timeout in nginx), or have the tool report progress.");
    refusal.remedy = Error::Remedy::Retry;
    return refusal;
}

bool suggestsOldTransport(const Error &error)
{
    // A 200 or 403 with another remedy came from something that understood the request.
    if (error.httpStatus == 200 || error.httpStatus == 403)
        return error.remedy == Error::Remedy::EditServer;
    return QList{400, 404, 405, 406, 415, 422, 500, 501}.contains(error.httpStatus);
}

bool isAboutVersion(const QString &words)
{
    static const QRegularExpression pattern(R"(protocol.?version|unsupported.{0,20}version|version.{0,30}supported)",
                                            QRegularExpression::CaseInsensitiveOption);
    return words.contains(pattern);
}

} // namespace mcpdesk::mcp

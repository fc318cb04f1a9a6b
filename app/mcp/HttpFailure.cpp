#include "app/mcp/HttpFailure.h"

namespace mcpdesk::mcp {
namespace {

QString adviceForReply(const net::Response &response)
{
    const int status = response.status;
    if (status == 401 || status == 403)
        return Tr::tr("Check this account's access, and any headers that the server needs.");
    if (status == 404 || status == 405)
        return Tr::tr("Check the URL; an MCP endpoint often ends in /mcp.");
    if (response.headers.has("Retry-After"))
        return Tr::tr("The server asks to wait (Retry-After: %1).").arg(QString(response.headers.value("Retry-After")));
    if (status == 429)
        return Tr::tr("Too many requests were sent; wait a while.");
    if (status >= 500)
        return Tr::tr("The fault is on the server's side; its log may say more.");
    if (status >= 300 && status < 400)
        return Tr::tr("It points to %1; use that URL if you trust it.")
            .arg(QString(response.headers.value("Location")));
    if (response.mediaType() == "text/html")
        return Tr::tr("This is a web page, perhaps a sign-in page of a proxy. Check the URL.");
    return Tr::tr("Check that the URL is an MCP endpoint, and look at the exchange.");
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
    const bool turnedAway = (status >= 400 && status < 500) || status == 301 || status == 307 || status == 308;
    return {.kind = denied ? Error::Kind::SignIn : Error::Kind::Protocol,
            .step = denied ? Step::Challenge : step,
            .cause = cause,
            .advice = adviceForReply(response),
            .remedy = status == 429 || status >= 500 ? Error::Remedy::Retry : Error::Remedy::EditServer,
            .exchange = response.exchange,
            .httpStatus = status,
            .mayHaveRun = !turnedAway};
}

} // namespace mcpdesk::mcp

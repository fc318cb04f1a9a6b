#include "app/net/CookieKeeper.h"

#include "app/net/Address.h"

#include <QNetworkCookie>
#include <QPointer>

namespace mcpdesk::net {

void CookieKeeper::stream(Request request, QObject *context, StreamHandlers handlers)
{
    if (!sameOrigin(request.url, m_origin))
        return m_http.stream(std::move(request), context, std::move(handlers));
    QByteArrayList pairs;
    for (const QNetworkCookie &cookie : cookiesForUrl(request.url))
        pairs += cookie.toRawForm(QNetworkCookie::NameAndValueOnly);
    if (!pairs.isEmpty())
        request.headers.set("Cookie", pairs.join("; "));
    handlers.onHead = [this, alive = QPointer<QObject>(this), next = handlers.onHead](const Response &head) {
        if (alive)
            keep(head);
        if (next)
            next(head);
    };
    m_http.stream(std::move(request), context, std::move(handlers));
}

void CookieKeeper::keep(const Response &head)
{
    if (!head.headers.has("Set-Cookie"))
        return;
    // Qt joins the headers with line feeds.
    for (const QByteArray &line : head.headers.value("Set-Cookie").split('\n')) {
        if (line.size() <= maxCookieBytes && isSendable({"Cookie", line}))
            setCookiesFromUrl(QNetworkCookie::parseCookies(line), head.url);
        if (allCookies().size() > maxCookies)
            setAllCookies(allCookies().last(maxCookies));
    }
}

QStringList CookieKeeper::routingNames() const
{
    // Cloudflare and Akamai set these on every site that they protect.
    static const QByteArrayList ofBotProtection{"__cf_bm", "_cfuvid", "__cfruid", "_abck", "ak_bmsc", "bm_sz"};
    QStringList names;
    for (const QNetworkCookie &cookie : allCookies()) {
        if (!ofBotProtection.contains(cookie.name()))
            names += QString::fromUtf8(cookie.name().left(100));
    }
    return names;
}

} // namespace mcpdesk::net

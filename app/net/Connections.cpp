#include "app/net/Connections.h"

#include "app/net/Address.h"
#include "app/net/RouteSettings.h"

#include <QPointer>
#include <algorithm>
#include <cctype>

namespace mcpdesk::net {
namespace {

constexpr std::chrono::milliseconds warmTime{750};
constexpr std::chrono::seconds idleTime{60};
constexpr size_t maxIdleConnections = 32;

Result<> addHeader(QNetworkRequest &request, const Header &header)
{
    if (!isSendable(header)) {
        return badSetting(Step::Input, Tr::tr("The header “%1” has an invalid name, or a line break in its value.")
                                           .arg(QString::fromUtf8(header.name).simplified()));
    }
    // How bodies are framed and packed is not the caller's choice.
    const QByteArray name = header.name.toLower();
    if (name == "content-length" || name == "transfer-encoding" || name == "accept-encoding")
        return {};
    const QByteArray earlier =
        request.hasRawHeader(name) ? request.rawHeader(name) + (name == "cookie" ? "; " : ", ") : QByteArray("");
    // A null value would remove the header.
    request.setRawHeader(header.name, QByteArray(earlier).append(QByteArrayView(header.value)));
    return {};
}

} // namespace

Connections::Connections(Route route, QObject *parent) : QObject(parent), m_route(std::move(route))
{
    m_closer.setSingleShot(true);
    m_closer.callOnTimeout([this] { m_idle.clear(); });
}

void Connections::prepare(const Request &request, QObject *context, Callback<Prepared> done)
{
    const Result<QNetworkRequest> built = build(request);
    if (!built)
        return done(fail(built.error()));
    const bool ownTls =
        request.url.scheme() == u"https" && (!m_route.caFile.isEmpty() || !m_route.clientCertificateFile.isEmpty());
    if (ownTls && !m_tls) {
        return loadTls(m_route, context, [=, self = QPointer(this)](const Result<QSslConfiguration> &tls) {
            if (!tls)
                return done(fail(tls.error()));
            if (self) {
                self->m_tls = *tls;
                self->prepare(request, context, done);
            }
        });
    }
    QNetworkRequest prepared = *built;
    if (ownTls)
        prepared.setSslConfiguration(*m_tls);
    findProxy(m_route, request.url, context,
              [prepared, done = std::move(done)](const QNetworkProxy &proxy) { done(Prepared{prepared, proxy}); });
}

Result<QNetworkRequest> Connections::build(const Request &request) const
{
    if (!isWebUrl(request.url) || !isHttpToken(request.method))
        return badSetting(Step::Input, Tr::tr("The request needs an HTTP method and an http or https address."));
    const bool knownProxy = QStringList{"http", "socks5", "socks5h"}.contains(m_route.proxyUrl.scheme());
    if (m_route.proxy == Route::Proxy::Custom && (!knownProxy || m_route.proxyUrl.host().isEmpty()))
        return badSetting(Step::Connect, Tr::tr("The proxy must be an http:// or socks5:// address."));

    QNetworkRequest prepared(request.url.adjusted(QUrl::RemoveUserInfo | QUrl::RemoveFragment));
    for (const Header &header : request.headers) {
        if (const Result<> added = addHeader(prepared, header); !added)
            return fail(added.error());
    }
    prepared.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    prepared.setAttribute(QNetworkRequest::CookieLoadControlAttribute, QNetworkRequest::Manual);
    prepared.setAttribute(QNetworkRequest::CookieSaveControlAttribute, QNetworkRequest::Manual);
    prepared.setAttribute(QNetworkRequest::AuthenticationReuseAttribute, QNetworkRequest::Manual);
    prepared.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    // With this header set, Qt leaves the unpacking to us.
    prepared.setRawHeader("Accept-Encoding", "gzip");

    if (m_route.clientCertificateFile.isEmpty() && !m_route.clientKeyFile.isEmpty())
        return badSetting(Step::Tls, Tr::tr("A client key is given without its certificate."));
    return prepared;
}

std::unique_ptr<Connection> Connections::take(const QUrl &url, const QNetworkProxy &proxy, Reuse reuse)
{
    const QString origin = originOf(url);
    const auto newest =
        std::find_if(m_idle.rbegin(), m_idle.rend(), [&origin](const auto &idle) { return idle->origin == origin; });
    if (newest != m_idle.rend()) {
        std::unique_ptr<Connection> connection = std::move(*newest);
        m_idle.erase(std::next(newest).base());
        if (reuse == Reuse::Any || (reuse == Reuse::Warm && !connection->warm.hasExpired()))
            return connection;
    }
    auto connection = std::make_unique<Connection>();
    connection->origin = origin;
    connection->manager.setProxy(proxy);
    return connection;
}

void Connections::giveBack(std::unique_ptr<Connection> connection)
{
    connection->used = true;
    connection->warm.setRemainingTime(warmTime);
    if (m_idle.size() == maxIdleConnections)
        m_idle.erase(m_idle.begin());
    m_idle.push_back(std::move(connection));
    m_closer.start(idleTime);
}

} // namespace mcpdesk::net

#include "app/net/Connections.h"

#include "app/net/Address.h"

#include <QFile>
#include <QNetworkProxy>
#include <QSslKey>
#include <algorithm>
#include <cctype>

namespace mcpdesk::net {
namespace {

constexpr std::chrono::milliseconds warmTime{750};
constexpr std::chrono::seconds idleTime{60};
constexpr size_t maxIdleConnections = 32;

tl::unexpected<Error> badSetting(Step step, const QString &cause)
{
    return fail({.kind = Error::Kind::Usage,
                 .step = step,
                 .cause = cause,
                 .advice = Tr::tr("Correct it in the server's settings."),
                 .remedy = Error::Remedy::EditServer});
}

Result<> addHeader(QNetworkRequest &request, const Header &header)
{
    if (!isSendable(header)) {
        return badSetting(Step::Input, Tr::tr("The header “%1” has an invalid name, or a line break in its value.")
                                           .arg(QString::fromUtf8(header.name).simplified()));
    }
    // Qt frames and decodes the bodies.
    const QByteArray name = header.name.toLower();
    if (name == "content-length" || name == "transfer-encoding" || name == "accept-encoding")
        return {};
    const QByteArray earlier =
        request.hasRawHeader(name) ? request.rawHeader(name) + (name == "cookie" ? "; " : ", ") : QByteArray("");
    // A null value would remove the header.
    request.setRawHeader(header.name, QByteArray(earlier).append(QByteArrayView(header.value)));
    return {};
}

QByteArray contentsOf(const QString &path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

Result<QList<QSslCertificate>> certificatesIn(const QString &path)
{
    QList<QSslCertificate> certificates = QSslCertificate::fromData(contentsOf(path));
    if (certificates.isEmpty())
        return badSetting(Step::Tls, Tr::tr("No PEM certificate can be read from %1.").arg(path));
    return certificates;
}

Result<QSslKey> privateKeyIn(const QString &path)
{
    for (const QSsl::KeyAlgorithm algorithm : {QSsl::Rsa, QSsl::Ec}) {
        // A pass phrase, since OpenSSL would otherwise ask for one at the terminal.
        if (QSslKey key(contentsOf(path), algorithm, QSsl::Pem, QSsl::PrivateKey, "none"); !key.isNull())
            return key;
    }
    return badSetting(Step::Tls, Tr::tr("No unencrypted RSA or EC private key can be read from %1.").arg(path));
}

} // namespace

Result<QSslConfiguration> tlsConfiguration(const Route &route)
{
    QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
    if (!route.caFile.isEmpty()) {
        const auto authorities = certificatesIn(route.caFile);
        if (!authorities)
            return fail(authorities.error());
        tls.setCaCertificates(QSslConfiguration::systemCaCertificates() + *authorities);
    }
    if (!route.clientCertificateFile.isEmpty()) {
        const auto chain = certificatesIn(route.clientCertificateFile);
        const auto key =
            privateKeyIn(route.clientKeyFile.isEmpty() ? route.clientCertificateFile : route.clientKeyFile);
        if (!chain || !key)
            return fail(chain ? key.error() : chain.error());
        tls.setLocalCertificateChain(*chain);
        tls.setPrivateKey(*key);
    }
    return tls;
}

QNetworkProxy proxyFor(const Route &route, const QUrl &url)
{
    if (route.proxy == Route::Proxy::Custom) {
        const QUrl &proxy = route.proxyUrl;
        const bool socks = proxy.scheme().startsWith(u"socks");
        return {socks ? QNetworkProxy::Socks5Proxy : QNetworkProxy::HttpProxy, proxy.host(),
                static_cast<quint16>(proxy.port(socks ? 1080 : 80)), proxy.userName(), proxy.password()};
    }
    if (route.proxy == Route::Proxy::None || isLoopback(url))
        return QNetworkProxy::NoProxy;
    return QNetworkProxyFactory::systemProxyForQuery(QNetworkProxyQuery(url)).value(0, QNetworkProxy::NoProxy);
}

Connections::Connections(Route route, QObject *parent) : QObject(parent), m_route(std::move(route))
{
    m_closer.setSingleShot(true);
    m_closer.callOnTimeout([this] { m_idle.clear(); });
}

Result<QNetworkRequest> Connections::prepare(const Request &request)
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
    prepared.setDecompressedSafetyCheckThreshold(maxMessageBytes);

    if (m_route.clientCertificateFile.isEmpty() && !m_route.clientKeyFile.isEmpty())
        return badSetting(Step::Tls, Tr::tr("A client key is given without its certificate."));
    const bool ownTls = !m_route.caFile.isEmpty() || !m_route.clientCertificateFile.isEmpty();
    if (ownTls && request.url.scheme() == u"https") {
        const Result<QSslConfiguration> tls = m_tls ? *m_tls : tlsConfiguration(m_route);
        if (!tls)
            return fail(tls.error());
        m_tls = *tls;
        prepared.setSslConfiguration(*tls);
    }
    return prepared;
}

std::unique_ptr<Connection> Connections::take(const QUrl &url, Reuse reuse)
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
    connection->manager.setProxy(proxyFor(m_route, url));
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

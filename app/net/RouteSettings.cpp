#include "app/net/RouteSettings.h"

#include "app/base/Async.h"
#include "app/net/Address.h"

#include <QFile>
#include <QSslKey>

namespace mcpdesk::net {
namespace {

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

} // namespace

tl::unexpected<Error> badSetting(Step step, const QString &cause)
{
    return fail({.kind = Error::Kind::Usage,
                 .step = step,
                 .cause = cause,
                 .advice = Tr::tr("Correct it in the server's settings."),
                 .remedy = Error::Remedy::EditServer});
}

void loadTls(const Route &route, QObject *context, Callback<QSslConfiguration> done)
{
    inBackground(context, [route] { return tlsConfiguration(route); }, std::move(done));
}

void findProxy(const Route &route, const QUrl &url, QObject *context, std::function<void(const QNetworkProxy &)> done)
{
    if (route.proxy == Route::Proxy::Custom) {
        const QUrl &proxy = route.proxyUrl;
        const bool socks = proxy.scheme().startsWith(u"socks");
        return done({socks ? QNetworkProxy::Socks5Proxy : QNetworkProxy::HttpProxy, proxy.host(),
                     static_cast<quint16>(proxy.port(socks ? 1080 : 80)), proxy.userName(), proxy.password()});
    }
    if (route.proxy == Route::Proxy::None || isLoopback(url))
        return done(QNetworkProxy::NoProxy);
    const auto askSystem = [url] {
        return QNetworkProxyFactory::systemProxyForQuery(QNetworkProxyQuery(url)).value(0, QNetworkProxy::NoProxy);
    };
    inBackground(context, askSystem, std::move(done));
}

} // namespace mcpdesk::net

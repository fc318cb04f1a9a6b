#include "app/diagnose/doctor/Visit.h"
#include "app/net/Address.h"
#include "app/net/RouteSettings.h"
#include "app/reports/Text.h"
#include "app/secrets/Redactor.h"
#include "app/store/ChildEnvironment.h"

#include <QFileInfo>
#include <QHostInfo>
#include <QNetworkProxy>
#include <QRegularExpression>
#include <QSslSocket>

namespace mcpdesk::diagnose {

namespace {

quint16 portOf(const QUrl &url)
{
    return url.port(url.scheme() == u"https" ? 443 : 80);
}

bool skipsForProxy(Visit &visit)
{
    if (visit.proxyHost.isEmpty())
        return false;
    visit.skip(Tr::tr("Left to the proxy %1; a fault shows at the challenge.").arg(visit.proxyHost));
    return true;
}

QString certificateDay(const QDateTime &moment)
{
    return moment.toUTC().toString("yyyy-MM-dd HH:mm 'UTC'");
}

Finding certificateFinding(const QSslError &error, const QSslSocket &socket)
{
    const QSslCertificate certificate = error.certificate();
    switch (error.error()) {
    case QSslError::CertificateExpired:
        return {
            .id = "certificate-expired",
            .cause = Tr::tr("The certificate expired on %1.").arg(certificateDay(certificate.expiryDate())),
            .fix = Tr::tr("Renew it, and reload the server. If that date is still to come, set this machine's clock.")};
    case QSslError::CertificateNotYetValid:
        return {.id = "certificate-not-yet-valid",
                .cause =
                    Tr::tr("The certificate is not valid before %1.").arg(certificateDay(certificate.effectiveDate())),
                .fix = Tr::tr("Check this machine's clock, and that of the machine that issued the certificate.")};
    case QSslError::HostNameMismatch:
        return {.id = "certificate-host",
                .cause = Tr::tr("The certificate is for %1, and not for %2.")
                             .arg(reports::someOf(certificate.subjectAlternativeNames().values()), socket.peerName()),
                .fix = Tr::tr("Use a name that it lists, or get a certificate for this one.")};
    case QSslError::SelfSignedCertificate:
    case QSslError::SelfSignedCertificateInChain:
        return {.id = "certificate-self-signed",
                .cause = Tr::tr("The certificate is self-signed, or comes from a private authority."),
                .fix = Tr::tr(
                    "Get one from a public authority. For MCP Desk alone, name the CA file in the server's settings.")};
    case QSslError::UnableToGetLocalIssuerCertificate:
    case QSslError::UnableToVerifyFirstCertificate:
        return {
            .id = "certificate-chain",
            .cause = Tr::tr("The certificate's issuer, %1, is neither sent along nor trusted here.")
                         .arg(certificate.issuerDisplayName()),
            .fix = Tr::tr(
                "Serve the full chain. A browser fetches a missing intermediate by itself; an assistant does not.")};
    default:
        return {
            .id = "certificate-invalid", .cause = error.errorString() + '.', .fix = Tr::tr("Replace the certificate.")};
    }
}

void takeEncrypted(Visit &visit, const QSslSocket &socket)
{
    constexpr qint64 soonDays = 7;
    const QSslCertificate certificate = socket.peerCertificate();
    const QString until = certificateDay(certificate.expiryDate());
    if (QDateTime::currentDateTimeUtc().daysTo(certificate.expiryDate()) < soonDays) {
        visit.warn({.id = "certificate-expiring",
                    .cause = Tr::tr("The certificate expires on %1.").arg(until),
                    .fix = Tr::tr("Check that its renewal works.")});
    }
    visit.pass(Tr::tr("Issued by %1, and valid until %2.").arg(certificate.issuerDisplayName(), until));
}

void tryTlsHandshake(Visit &visit, const QSslConfiguration &configuration)
{
    auto *socket = new QSslSocket(visit.work);
    socket->setProxy(QNetworkProxy::NoProxy);
    socket->setSslConfiguration(configuration);
    const auto noHandshake = [&visit](const QString &why) {
        visit.fail(
            {.id = "no-tls",
             .cause = Tr::tr("The port does not complete a TLS handshake (%1).").arg(why),
             .fix = Tr::tr("If it speaks plain HTTP, write http://. Otherwise check its TLS versions, and whether it "
                           "wants a client certificate.")});
    };
    QObject::connect(socket, &QSslSocket::encrypted, visit.work, [&visit, socket] { takeEncrypted(visit, *socket); });
    QObject::connect(socket, &QSslSocket::sslErrors, visit.work, [&visit, socket](const QList<QSslError> &errors) {
        for (const QSslError &error : errors) {
            const Finding finding = certificateFinding(error, *socket);
            if (std::ranges::count(visit.check.findings, finding.id, &Finding::id) == 0)
                visit.report(finding);
        }
        visit.end();
    });
    QObject::connect(socket, &QSslSocket::errorOccurred, visit.work, [=] { noHandshake(socket->errorString()); });
    QTimer::singleShot(visit.patience(), visit.work, [noHandshake] { noHandshake(Tr::tr("no answer in time")); });
    socket->connectToHostEncrypted(visit.server.url.host(), portOf(visit.server.url));
}

} // namespace

QList<Finding> addressFindings(const store::Server &server)
{
    static const QRegularExpression stray(R"([\s<>{}"]|[.,;)]$)");
    const QUrl &url = server.url;
    QList<Finding> findings;
    if (url.scheme() == u"http" && !net::isLoopback(url)) {
        findings += {.id = "plain-http",
                     .cause = Tr::tr("The address is not https, so tokens and data travel in the clear."),
                     .fix = Tr::tr("Use https. Assistants refuse to sign in over http, except on loopback.")};
    }
    if (url.hasFragment()) {
        findings += {.id = "url-fragment",
                     .cause = Tr::tr("The address has a part after #, which is never sent."),
                     .fix = Tr::tr("Remove it; this may be the address of a web page.")};
    }
    if (url.path().contains(stray)) {
        findings += {.id = "url-stray-text",
                     .cause = Tr::tr("The path holds a space, a placeholder or punctuation from the text around it."),
                     .fix = Tr::tr("Copy the address again.")};
    }
    if (server.shownAddress().contains(secrets::mask)) {
        findings +=
            {.id = "url-credentials",
             .cause = Tr::tr("The address holds a credential, which ends up in logs."),
             .rule = Tr::tr("A token goes in the Authorization header, and never in the URL (MCP, Authorization)."),
             .fix = Tr::tr("Send it as a header, if the server allows.")};
    }
    return findings;
}

void checkLaunch(Visit &visit)
{
    const store::Server &server = visit.server;
    if (!server.workingFolder.isEmpty() && !QFileInfo(server.workingFolder).isDir()) {
        return visit.fail({.id = "no-folder",
                           .cause = Tr::tr("The working folder %1 does not exist.").arg(server.workingFolder),
                           .fix = Tr::tr("Correct it in the server's settings.")});
    }
    if (const QString found = store::findProgram(server); !found.isEmpty())
        return visit.pass(found);
    visit.fail({.id = "no-program",
                .cause = Tr::tr("%1 is not found, or may not be run.").arg(server.command.first()),
                .fix = store::missingProgramAdvice(server)});
}

void checkUrl(Visit &visit)
{
    for (const Finding &finding : addressFindings(visit.server))
        visit.warn(finding);
    net::findProxy(visit.server.route, visit.server.url, visit.work, [&visit](const QNetworkProxy &proxy) {
        visit.proxyHost = proxy.hostName();
        visit.pass(visit.diagnosis.address);
    });
}

void checkDns(Visit &visit)
{
    const auto take = [&visit](const QList<QHostAddress> &addresses) {
        QStringList texts;
        for (const QHostAddress &address : addresses)
            texts += address.toString();
        visit.evidence.isPrivate = std::ranges::count(addresses, net::Zone::Public, net::zoneOf) == 0;
        visit.pass(reports::someOf(texts));
    };
    const QString host = visit.server.url.host();
    if (const QHostAddress literal(host); !literal.isNull())
        return take({literal});
    if (skipsForProxy(visit))
        return;
    QHostInfo::lookupHost(host, visit.work, [&visit, take, host](const QHostInfo &info) {
        if (!info.addresses().isEmpty())
            return take(info.addresses());
        visit.fail({.id = "unknown-host",
                    .cause = Tr::tr("The host %1 was not found (%2).").arg(host, info.errorString()),
                    .fix = Tr::tr("Check its spelling and its DNS record, and whether it needs a VPN.")});
    });
}

void checkTcp(Visit &visit)
{
    if (skipsForProxy(visit))
        return;
    const QUrl &url = visit.server.url;
    const QString place = url.host() + ':' + QString::number(portOf(url));
    auto *socket = new QTcpSocket(visit.work);
    socket->setProxy(QNetworkProxy::NoProxy);
    const auto unreachable = [&visit, place](const QString &why) {
        visit.fail({.id = "unreachable",
                    .cause = Tr::tr("%1 cannot be reached (%2).").arg(place, why),
                    .fix = Tr::tr("Check the address, and any firewall or VPN on the way.")});
    };
    QObject::connect(socket, &QTcpSocket::connected, visit.work, [&visit, socket] {
        visit.pass(Tr::tr("%1 accepts on port %2.")
                       .arg(socket->peerAddress().toString(), QString::number(socket->peerPort())));
    });
    QObject::connect(socket, &QTcpSocket::errorOccurred, visit.work, [=, &visit](QAbstractSocket::SocketError error) {
        if (error != QAbstractSocket::ConnectionRefusedError)
            return unreachable(socket->errorString());
        visit.fail({.id = "connection-refused",
                    .cause = Tr::tr("Nothing listens at %1: the connection is refused.").arg(place),
                    .fix = Tr::tr("Start the server, or correct the port. In a container it must listen on 0.0.0.0.")});
    });
    QTimer::singleShot(visit.patience(), visit.work, [unreachable] { unreachable(Tr::tr("no answer in time")); });
    socket->connectToHost(url.host(), portOf(url));
}

void checkTls(Visit &visit)
{
    if (visit.server.url.scheme() != u"https")
        return visit.skip(Tr::tr("The address is not https."));
    if (skipsForProxy(visit))
        return;
    net::loadTls(visit.server.route, visit.work, [&visit](const Result<QSslConfiguration> &configuration) {
        if (configuration)
            tryTlsHandshake(visit, *configuration);
        else
            visit.fail("tls-settings", configuration.error());
    });
}

} // namespace mcpdesk::diagnose

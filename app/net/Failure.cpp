#include "app/net/Failure.h"

#include "app/net/Http.h"

#include <QNetworkProxy>
#include <QNetworkReply>

namespace mcpdesk::net {

Error hostNotFound(const QUrl &url)
{
    return {.kind = Error::Kind::Transport,
            .step = Step::Dns,
            .cause = Tr::tr("The host %1 was not found.").arg(url.host()),
            .advice = Tr::tr("Check its spelling and your network."),
            .remedy = Error::Remedy::Retry};
}

Error explainFailure(const QNetworkReply &reply, const QUrl &url, Step step, bool sent, const QStringList &tlsProblems)
{
    const QString host = url.adjusted(QUrl::RemoveUserInfo).authority();
    const QString detail = reply.errorString();
    const auto failure = [sent](Step at, const QString &cause, const QString &advice, Error::Remedy remedy) {
        return Error{.kind = Error::Kind::Transport,
                     .step = at,
                     .cause = cause,
                     .advice = advice,
                     .remedy = remedy,
                     .mayHaveRun = sent};
    };
    if (!tlsProblems.isEmpty()) {
        return failure(Step::Tls, Tr::tr("The certificate of %1 is not valid. %2.").arg(host, tlsProblems.join(u". ")),
                       Tr::tr("For a private CA, name its certificate in the server's settings. Otherwise check this "
                              "machine's clock, and tell the server's operator."),
                       Error::Remedy::EditServer);
    }
    if (detail.contains(u"key values mismatch")) {
        return {.kind = Error::Kind::Usage,
                .step = Step::Tls,
                .cause = Tr::tr("The private key does not belong to the client certificate."),
                .advice = Tr::tr("Correct it in the server's settings."),
                .remedy = Error::Remedy::EditServer};
    }
    const QNetworkReply::NetworkError code = reply.error();
    if (const QNetworkProxy proxy = reply.manager()->proxy();
        !sent && !proxy.hostName().isEmpty() &&
        (code == QNetworkReply::ConnectionRefusedError || code == QNetworkReply::HostNotFoundError)) {
        return failure(Step::Connect,
                       Tr::tr("%1 cannot be reached through the proxy %2:%3 (%4).")
                           .arg(host, proxy.hostName(), QString::number(proxy.port()), detail),
                       Tr::tr("Check that the proxy is running, then the server's address."),
                       Error::Remedy::EditServer);
    }
    if (code == QNetworkReply::HostNotFoundError)
        return hostNotFound(url);
    if (code == QNetworkReply::SslHandshakeFailedError || detail.contains(u"SSL routines")) {
        return failure(Step::Tls, Tr::tr("No secure connection to %1 could be made (%2).").arg(host, detail),
                       Tr::tr("Check that the port speaks https, and whether it wants a client certificate."),
                       Error::Remedy::EditServer);
    }
    if (code >= QNetworkReply::ProxyConnectionRefusedError && code <= QNetworkReply::UnknownProxyError) {
        return failure(Step::Connect, Tr::tr("The proxy did not pass the request on to %1 (%2).").arg(host, detail),
                       Tr::tr("Check the proxy's address and password."), Error::Remedy::EditServer);
    }
    if (!sent) {
        return failure(Step::Connect, Tr::tr("%1 cannot be reached (%2).").arg(host, detail),
                       Tr::tr("Check that the server is running, and that the address and port are right."),
                       Error::Remedy::Retry);
    }
    const bool dropped = code == QNetworkReply::ContentReSendError || code == QNetworkReply::RemoteHostClosedError;
    return failure(step,
                   dropped ? Tr::tr("%1 closed the connection before its reply was complete.").arg(host)
                           : Tr::tr("The reply from %1 could not be read (%2).").arg(host, detail),
                   Tr::tr("Look at the server's log, and at any proxy in between."), Error::Remedy::Retry);
}

} // namespace mcpdesk::net

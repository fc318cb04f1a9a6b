#include "app/net/Transfer.h"

#include "app/base/Async.h"
#include "app/net/Address.h"
#include "app/net/Failure.h"
#include "app/net/HttpClient.h"
#include "app/net/Traffic.h"
#include "app/secrets/Redactor.h"

#include <QNetworkProxy>
#include <QNetworkReply>
#include <algorithm>

namespace mcpdesk::net {

/// Qt sends a request again when its connection drops, unless the body refuses to rewind.
class OneShotBody : public QIODevice {
public:
    explicit OneShotBody(QByteArray bytes) : m_bytes(std::move(bytes)) { open(ReadOnly | Unbuffered); }

    qint64 size() const override { return m_bytes.size(); }
    bool reset() override { return m_sent == 0 && size() > 0; }
    bool wasRead() const { return m_sent > 0; }

protected:
    qint64 readData(char *out, qint64 max) override
    {
        const qint64 count = std::min(max, size() - m_sent);
        std::copy_n(m_bytes.constData() + m_sent, count, out);
        m_sent += count;
        return count;
    }
    qint64 writeData(const char *, qint64) override { return -1; }

private:
    QByteArray m_bytes;
    qint64 m_sent = 0;
};

namespace {

constexpr qint64 smallestRead = qint64{16} * 1024;
constexpr qint64 largestRead = qint64{1024} * 1024;
/// This may be a thousand events, and all are handled before the window is drawn again.
constexpr qint64 largestEventRead = qint64{64} * 1024;
/// Past this, the server has to wait until we have read on.
constexpr qint64 maxUnreadBytes = qint64{16} * 1024 * 1024;

/// The certificate and the Host header keep the name.
void pinTo(QNetworkRequest &request, const QString &address)
{
    QUrl url = request.url();
    if (!request.hasRawHeader("Host"))
        request.setRawHeader("Host", url.authority(QUrl::FullyEncoded).toLatin1());
    request.setPeerVerifyName(url.host(QUrl::FullyEncoded));
    url.setHost(address);
    request.setUrl(url);
}

QByteArray basicCredentials(const QString &user, const QString &password)
{
    return "Basic " + (user + u':' + password).toUtf8().toBase64();
}

void addImpliedHeaders(Request &request)
{
    if (!request.headers.has("User-Agent"))
        request.headers.set("User-Agent", "MCP-Desk/" MCPDESK_VERSION);
    if (!request.url.userInfo().isEmpty() && !request.headers.has("Authorization"))
        request.headers.set("Authorization", basicCredentials(request.url.userName(), request.url.password()));
}

/// Qt would wait for the proxy to ask, and by then the body is spent. A tunnel is opened before the body is read.
void addProxyPassword(QNetworkRequest &request, const QNetworkProxy &proxy)
{
    if (proxy.type() == QNetworkProxy::HttpProxy && !proxy.user().isEmpty() && request.url().scheme() == u"http")
        request.setRawHeader("Proxy-Authorization", basicCredentials(proxy.user(), proxy.password()));
}

} // namespace

Transfer::Transfer(HttpClient &client, Job job)
    : QObject(&client),
      m_client(client),
      m_connections(client.m_connections),
      m_traffic(client.m_traffic),
      m_job(std::move(job))
{
    connect(m_job.context, &QObject::destroyed, this, [this] { delete this; });
    later(this, [this] { start(); });
}

Transfer::~Transfer()
{
    // Hanging up is how a reader leaves a stream.
    close(m_events ? QString() : Tr::tr("Cancelled."));
}

void Transfer::start()
{
    addImpliedHeaders(m_job.request);
    m_connections->prepare(m_job.request, this, [this](const Result<Connections::Prepared> &prepared) {
        if (!prepared)
            return end(fail(prepared.error()));
        const QPointer alive(this);
        if (const auto handlers = m_job.handlers; handlers->onLeaving && !m_job.repeated)
            handlers->onLeaving();
        if (alive)
            launch(prepared->request, prepared->proxy);
    });
}

void Transfer::launch(QNetworkRequest prepared, const QNetworkProxy &proxy)
{
    const Request &request = m_job.request;
    m_head.url = request.url;
    m_head.exchange = m_traffic.begin({.server = m_client.m_server,
                                       .step = request.step,
                                       .method = request.method,
                                       .url = request.url,
                                       .requestHeaders = request.headers,
                                       .requestBody = request.body});
    using Reuse = Connections::Reuse;
    const Reuse reuse = request.repeatable ? Reuse::Any : Reuse::Warm;
    m_connection = m_connections->take(request.url, proxy, m_job.repeated ? Reuse::None : reuse);
    addProxyPassword(prepared, m_connection->manager.proxy());
    if (!m_connection->manager.proxy().hostName().isEmpty())
        m_job.addresses.reset();
    if (m_job.addresses && m_job.addresses->isEmpty()) {
        const Error error = hostNotFound(request.url);
        m_traffic.finish(m_head.exchange, {}, 0, error.cause);
        end(fail(error));
        return;
    }
    if (m_job.addresses)
        pinTo(prepared, m_job.addresses->first());
    if (!request.body.isEmpty() || request.method == "POST")
        m_body = new OneShotBody(request.body);
    m_reply = request.method == "HEAD" ? m_connection->manager.head(prepared)
                                       : m_connection->manager.sendCustomRequest(prepared, request.method, m_body);
    if (m_body)
        m_body->setParent(m_reply);
    m_reply->setReadBufferSize(maxUnreadBytes);

    connect(m_reply, &QNetworkReply::sslErrors, this, [this](const QList<QSslError> &errors) {
        for (const QSslError &error : errors)
            m_tlsProblems += error.errorString();
        m_tlsProblems.removeDuplicates();
    });
    connect(m_reply, &QNetworkReply::metaDataChanged, this, &Transfer::schedulePump);
    connect(m_reply, &QNetworkReply::readyRead, this, &Transfer::schedulePump);
    connect(m_reply, &QNetworkReply::finished, this, &Transfer::schedulePump);
    if (request.timeout.count() > 0)
        QTimer::singleShot(request.timeout, this, &Transfer::timeOut);
}

// Queued, so that a handler never deletes the reply from inside one of its signals. One at a time, so that a
// fast server gets one read for each turn of the event loop.
void Transfer::schedulePump()
{
    if (!std::exchange(m_pumpScheduled, true))
        later(this, [this] { pump(); });
}

void Transfer::pump()
{
    m_pumpScheduled = false;
    const QPointer alive(this);
    if (m_head.status == 0)
        takeHead();
    if (!alive)
        return;
    std::optional<QByteArray> bytes = readPiece();
    if (!bytes) {
        refuseReply(Tr::tr("The compressed reply is damaged."),
                    Tr::tr("Look at the server's log, and at any proxy in between."));
    } else if (!bytes->isEmpty()) {
        schedulePump();
        bytes->squeeze();
        takeData(*bytes);
    } else if (m_reply->isFinished()) {
        conclude();
    }
}

std::optional<QByteArray> Transfer::readPiece()
{
    if (m_head.status == 0 || !m_reply->isOpen())
        return QByteArray();
    const qint64 most = m_events ? largestEventRead : largestRead;
    return m_inflater ? m_inflater->read(*m_reply, most)
                      : m_reply->read(std::clamp(m_reply->bytesAvailable(), smallestRead, most));
}

void Transfer::takeHead()
{
    m_head.status = m_reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    if (m_head.status == 0)
        return;
    // Qt heeds this only once the request is under way, which for a POST is later than launch().
    m_reply->setReadBufferSize(maxUnreadBytes);
    for (const auto &[name, value] : m_reply->rawHeaderPairs())
        m_head.headers.append({name, value});
    if (m_head.mediaType() == "text/event-stream")
        m_events.emplace(maxKeptBodyBytes);
    const QByteArray packing = m_head.headers.value("Content-Encoding").toLower();
    if (packing == "gzip" || packing == "x-gzip" || packing == "deflate")
        m_inflater.emplace();
    m_traffic.addHead(m_head.exchange, m_head.status, m_head.headers);
    // Older releases of Qt take an interim reply for the final one, and leave that unread.
    if (m_head.status < 200) {
        refuseReply(Tr::tr("The server sent an interim reply (HTTP %1), which this release of Qt cannot read past.")
                        .arg(m_head.status),
                    Tr::tr("Turn such replies off at the server, or use a build of MCP Desk with a newer Qt."));
        return;
    }
    if ((packing == "br" || packing == "zstd") && m_head.ok() && m_job.request.method != "HEAD") {
        refuseReply(Tr::tr("The reply is packed as %1, although only gzip was asked for.").arg(QString(packing)),
                    Tr::tr("The server or its proxy must heed Accept-Encoding."));
        return;
    }
    if (!m_events && m_job.request.method != "HEAD" &&
        m_head.headers.value("Content-Length").toLongLong() > maxMessageBytes) {
        refuseAsTooLarge();
        return;
    }
    if (const auto handlers = m_job.handlers; handlers->onHead && !isRedirect())
        handlers->onHead(Response(m_head));
}

void Transfer::takeData(const QByteArray &bytes)
{
    m_received += bytes.size();
    if (!m_events && m_received > maxMessageBytes) {
        refuseAsTooLarge();
        return;
    }
    m_kept += bytes.left(maxKeptBodyBytes - m_kept.size());
    if (m_events) {
        for (const SseEvent &event : m_events->feed(bytes).value_or(QList<SseEvent>()))
            m_traffic.addEvent(m_head.exchange, {.name = event.name, .id = event.id, .data = event.data});
    }
    if (const auto handlers = m_job.handlers; handlers->onData && !isRedirect())
        handlers->onData(bytes);
}

void Transfer::conclude()
{
    // Qt also reports statuses from 400 up, and a redirect that it cannot resend, as errors.
    const QNetworkReply::NetworkError code = m_reply->error();
    const bool fromStatus =
        m_head.status >= 300 && code >= QNetworkReply::ContentAccessDenied && code != QNetworkReply::ProtocolFailure;
    // Hanging up is how a reply with no length ends, which Qt now and then reports as an error too.
    const bool hungUp = code == QNetworkReply::RemoteHostClosedError || code == QNetworkReply::ContentReSendError;
    const bool endedByClosing =
        hungUp && !m_head.headers.has("Content-Length") && !m_head.headers.has("Transfer-Encoding");
    if (isRedirect()) {
        redirect();
    } else if (m_head.status != 0 && (code == QNetworkReply::NoError || fromStatus || endedByClosing)) {
        end({});
    } else if (m_head.status == 0 && m_job.request.repeatable && m_connection->used && wasSent()) {
        close(Tr::tr("The server had closed the connection; the request is repeated."));
        Job again = m_job;
        again.repeated = true;
        continueWith(again);
    } else if (m_job.addresses && m_job.addresses->size() > 1 && !wasSent() && m_tlsProblems.isEmpty()) {
        close(m_reply->errorString());
        Job next = m_job;
        next.addresses->removeFirst();
        continueWith(next);
    } else {
        const bool sent = code != QNetworkReply::ProxyAuthenticationRequiredError && (wasSent() || m_job.repeated);
        end(fail(explainFailure(*m_reply, m_job.request.url, m_job.request.step, sent, m_tlsProblems)));
    }
}

void Transfer::redirect()
{
    const Request &request = m_job.request;
    const QUrl target = request.url.resolved(QUrl::fromEncoded(m_head.headers.value("Location")));
    // 303, and by custom 302, may follow a request that was carried out.
    const bool unrun = m_head.status == 307 || m_head.status == 308 || request.method == "GET";
    if (!unrun || !sameOrigin(request.url, target) || m_job.redirects == maxRedirects) {
        const QString shown = target.toDisplayString(QUrl::RemoveUserInfo | QUrl::RemoveQuery);
        // A server behind a proxy takes itself for http, often as it adds a slash.
        const bool dropsTls =
            request.url.scheme() == u"https" && target.scheme() == u"http" && target.host() == request.url.host();
        end(fail({.kind = Error::Kind::Protocol,
                  .step = request.step,
                  .cause = m_job.redirects == maxRedirects
                               ? Tr::tr("The server redirects more than %1 times.").arg(maxRedirects)
                               : Tr::tr("The server redirects (HTTP %1) to %2, where the request and its credentials "
                                        "are not sent.")
                                     .arg(QString::number(m_head.status), shown),
                  .advice = dropsTls ? Tr::tr("Connect to the path %1 over https instead.").arg(target.path())
                                     : Tr::tr("If that is the server's new address, connect to it instead."),
                  .remedy = Error::Remedy::EditServer,
                  .mayHaveRun = !unrun && m_head.status != 301}));
        return;
    }
    close({});
    Job next = m_job;
    next.request.url = target;
    next.repeated = false;
    ++next.redirects;
    const QPointer alive(this);
    if (next.handlers->onTurnedAway)
        next.handlers->onTurnedAway();
    if (alive)
        continueWith(next);
}

void Transfer::timeOut()
{
    const bool sent = wasSent() || m_job.repeated;
    const QString seconds = QString::number(std::chrono::duration<double>(m_job.request.timeout).count());
    end(fail({.kind = Error::Kind::Timeout,
              .step = sent ? m_job.request.step : Step::Connect,
              .cause = Tr::tr("%1 did not answer within %2 s.").arg(m_job.request.url.host(), seconds),
              .advice = Tr::tr("Check the server and your network, or allow more time."),
              .remedy = Error::Remedy::Retry,
              .mayHaveRun = sent}));
}

void Transfer::refuseAsTooLarge()
{
    refuseReply(Tr::tr("The reply is larger than %1 MiB.").arg(maxMessageBytes >> 20),
                Tr::tr("Ask the server for less at a time."));
}

void Transfer::refuseReply(const QString &cause, const QString &advice)
{
    end(fail({.kind = Error::Kind::Protocol,
              .step = m_job.request.step,
              .cause = cause,
              .advice = advice,
              .mayHaveRun = true}));
}

bool Transfer::isRedirect() const
{
    return m_job.request.followRedirects && m_head.status / 100 == 3 && m_head.headers.has("Location");
}

bool Transfer::wasSent() const
{
    if (m_head.status != 0 || !m_job.request.body.isEmpty())
        return m_head.status != 0 || m_body->wasRead();
    // Without a body to watch, only a failure to connect shows that the headers have not left.
    const QNetworkReply::NetworkError code = m_reply->error();
    return code == QNetworkReply::NoError || code == QNetworkReply::RemoteHostClosedError ||
           code > QNetworkReply::UnknownProxyError;
}

void Transfer::close(const QString &failure)
{
    if (!m_reply)
        return;
    // Qt hangs up on its own thread. Newer releases then fail a request that is already queued on that connection.
    const bool hangsUp = !m_reply->isFinished() || m_head.status / 100 == 1;
    m_reply->disconnect(this);
    m_reply->abort();
    delete std::exchange(m_reply, nullptr);
    if (m_connections && !hangsUp)
        m_connections->giveBack(std::move(m_connection));
    m_traffic.finish(m_head.exchange, m_kept, m_received, failure);
}

void Transfer::end(Result<> outcome)
{
    if (!outcome) {
        outcome.error().exchange = m_head.exchange;
        outcome.error().cause = m_traffic.redactor().redact(outcome.error().cause);
    }
    close(outcome ? QString() : outcome.error().cause);
    const auto handlers = m_job.handlers;
    delete this;
    handlers->onEnd(outcome);
}

void Transfer::continueWith(Job job)
{
    new Transfer(m_client, std::move(job));
    delete this;
}

} // namespace mcpdesk::net

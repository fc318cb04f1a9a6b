#pragma once

#include "app/net/Http.h"

#include <QDateTime>
#include <QObject>
#include <optional>

namespace mcpdesk::secrets {
class Redactor;
}

namespace mcpdesk::net {

/// One request and its reply, over HTTP or stdio, with secrets masked and long bodies cut.
struct Exchange {
    enum class Channel { Http, Stdio };

    /// An SSE event, or a stdio message that belongs to the request.
    struct Event {
        qint64 atMs = 0; ///< Since the exchange started.
        QString name;
        QString id;
        QByteArray data;
    };

    ExchangeId id = 0;
    QString server; ///< Its saved name, else its address.
    Channel channel = Channel::Http;
    bool fromServer = false; ///< The server opened it; stdio only.
    Step step = Step::Call;
    QDateTime started;
    std::optional<qint64> headMs;
    std::optional<qint64> totalMs; ///< Set once it has ended.

    QByteArray method; ///< Empty on stdio.
    QUrl url;
    Headers requestHeaders;
    QByteArray requestBody;
    qint64 requestSize = 0; ///< Before any cut.

    int status = 0;
    Headers responseHeaders;
    QByteArray responseBody;
    qint64 responseSize = 0; ///< Before any cut.
    QList<Event> events;
    qint64 droppedEvents = 0; ///< Older events that no longer fit.
    QString failure;          ///< Why it ended without a whole reply.

    /// A few words for a list: "tools/call create_task", "POST /token".
    QString summary() const;
};

/// How much of a body, or of one event, the log reads. It keeps a little less of one that is longer, so that no
/// secret is cut in two.
constexpr qsizetype maxKeptBodyBytes = qsizetype{256} * 1024;
constexpr qsizetype maxKeptEvents = 1000; ///< For each exchange.
constexpr qsizetype maxKeptExchanges = 5000;
constexpr qsizetype maxKeptTrafficBytes = qsizetype{64} * 1024 * 1024;

/// The recent exchanges of this process, bounded in count and size. Secrets are masked on the way in.
class TrafficLog : public QObject {
    Q_OBJECT

public:
    explicit TrafficLog(secrets::Redactor &redactor, QObject *parent = nullptr);

    /// Takes the request's half, and fills in id, start time and size.
    ExchangeId begin(Exchange exchange);
    void addHead(ExchangeId id, int status, const Headers &headers);
    void addEvent(ExchangeId id, Exchange::Event event);
    /// `body` may be only the start of the `size` bytes received.
    void finish(ExchangeId id, const QByteArray &body, qint64 size, const QString &failure = {});

    /// Oldest first.
    const QList<Exchange> &exchanges() const;
    /// Null once it has been dropped.
    const Exchange *find(ExchangeId id) const;
    void clear();
    secrets::Redactor &redactor() const { return m_redactor; }

signals:
    void begun(mcpdesk::ExchangeId id);
    void updated(mcpdesk::ExchangeId id);
    void finished(mcpdesk::ExchangeId id);
    /// The oldest `count` exchanges are gone.
    void dropped(qsizetype count);

private:
    Exchange *editable(ExchangeId id);
    QByteArray kept(const QByteArray &body) const;
    Headers masked(Headers headers, const QString &server);
    void trim();

    secrets::Redactor &m_redactor;
    QList<Exchange> m_exchanges;
    qsizetype m_bytes = 0;
};

} // namespace mcpdesk::net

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
    QString failure; ///< Why it ended without a whole reply.

    /// A few words for a list: "tools/call create_task", "POST /token".
    QString summary() const;
};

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

signals:
    void begun(mcpdesk::ExchangeId id);
    void updated(mcpdesk::ExchangeId id);
    void finished(mcpdesk::ExchangeId id);
    /// The oldest `count` exchanges are gone.
    void dropped(qsizetype count);
};

} // namespace mcpdesk::net

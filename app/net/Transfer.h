#pragma once

#include "app/net/Connections.h"
#include "app/net/Inflater.h"
#include "app/net/Sse.h"

#include <QPointer>

class QNetworkReply;

namespace mcpdesk::net {

class HttpClient;
class OneShotBody;
class TrafficLog;

/// One request on the wire and its record in the log. It deletes itself; a redirect or a repeat is a new one.
class Transfer : public QObject {
    Q_OBJECT

public:
    struct Job {
        Request request;
        QObject *context = nullptr;
        std::shared_ptr<const StreamHandlers> handlers;
        std::optional<QStringList> addresses; ///< Those of the host that are left to try; unset asks DNS.
        int redirects = 0;
        bool repeated = false;
    };

    Transfer(HttpClient &client, Job job);
    ~Transfer() override;

private:
    void start();
    void launch(QNetworkRequest prepared, const QNetworkProxy &proxy);
    void schedulePump();
    void pump();
    std::optional<QByteArray> readPiece();
    void takeHead();
    void takeData(const QByteArray &bytes);
    void conclude();
    void redirect();
    void timeOut();
    void refuseAsTooLarge();
    void refuseReply(const QString &cause, const QString &advice);
    bool isRedirect() const;
    bool wasSent() const;
    void close(const QString &failure);
    void end(Result<> outcome);
    void continueWith(Job job);

    HttpClient &m_client;
    QPointer<Connections> m_connections;
    TrafficLog &m_traffic;
    Job m_job;
    std::unique_ptr<Connection> m_connection;
    QNetworkReply *m_reply = nullptr;
    OneShotBody *m_body = nullptr;
    QStringList m_tlsProblems;
    Response m_head;
    std::optional<SseParser> m_events;
    std::optional<Inflater> m_inflater;
    QByteArray m_kept;
    qint64 m_received = 0;
    bool m_pumpScheduled = false;
};

} // namespace mcpdesk::net

#pragma once

#include "app/mcp/Request.h"
#include "app/mcp/Transport.h"

#include <QPointer>
#include <map>

class QTimer;

namespace mcpdesk::mcp {

/// Over HTTP each response to the server takes a connection; past so many under way, no more are sent.
constexpr int maxResponsesUnderWay = 64;

/// JSON-RPC over a transport: pairs answers with requests, and keeps their time, progress and cancellation.
class Rpc : public QObject {
    Q_OBJECT

public:
    explicit Rpc(QObject *parent = nullptr);
    ~Rpc() override;

    /// Takes the transport over, and ends what waited on the one before.
    void attach(Transport *transport);
    Transport *transport() const { return m_transport; }

    /// Needs the request's timeout to be set. JSON-RPC errors arrive as replies.
    void request(Request request, QObject *context, Callback<Reply> done);
    /// A notification or a response; `done` is optional.
    void post(const json::Value &message, QObject *context = nullptr, Callback<> done = {});
    /// While a person is answering the server, no request times out.
    void waitFor(QObject *question);
    bool waitsForUser() const { return m_openQuestions > 0; }
    /// close() waits a moment for `sending` to be destroyed.
    void stayOpenFor(QObject *sending);
    /// Ends what waits, lets the cancellations leave, and closes the transport.
    void close(QObject *context, std::function<void()> done);

signals:
    void notified(const QString &method, const mcpdesk::json::Value &params);
    /// `handler` is that of the request which caused it, where that can be told.
    void asked(const mcpdesk::json::Value &request, const mcpdesk::mcp::QuestionHandler &handler);
    void lost(const mcpdesk::Error &error);
    void logged(const mcpdesk::mcp::LogEntry &entry);
    void tolerated(const mcpdesk::net::SeenFault &fault);
    void waitForUserChanged();
    void drained();

private:
    struct Pending {
        Request request;
        QPointer<QObject> context;
        Callback<Reply> done;
        QTimer *timer = nullptr; ///< Also the context of the transport's work.
        bool inFlight = false;
        bool sawStrayAnswer = false;
    };

    void setInFlight(qint64 id, bool inFlight);
    void take(const Incoming &incoming);
    QuestionHandler handlerFor(const Incoming &question) const;
    void takeAnswer(qint64 id, const Incoming &incoming);
    void takeStrayAnswer(const Incoming &incoming);
    void takeProgress(const json::Value &params);
    void expire(qint64 id);
    void cancel(qint64 id, const char *reason);
    void finish(qint64 id, Result<Reply> outcome);
    void failAll(const Error &error);

    Transport *m_transport = nullptr;
    std::map<qint64, Pending> m_pending;
    QList<qint64> m_lastAnswered;
    qint64 m_nextId = 1;
    int m_openQuestions = 0;
    int m_posting = 0;
    bool m_swamped = false;
};

/// A JSON-RPC message with those of the members that exist.
json::Value rpcMessage(std::vector<json::Member> members);
Reply replyIn(const Incoming &response);
json::Value cancellationOf(const json::Value &id, const char *reason);
/// Whether closing its stream is all that cancels a request with these headers, so that no notification follows.
bool closingCancels(ServerInfo::Carrier carrier, const net::Headers &headers);

} // namespace mcpdesk::mcp

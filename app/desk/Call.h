#pragma once

#include "app/desk/CallRequest.h"
#include "app/schema/Schema.h"
#include "app/vendors/Verdict.h"

#include <QElapsedTimer>
#include <QPointer>

namespace mcpdesk::desk {

class Desk;
class Session;

/// How a call ended. It has a result, an error, or for a write that the server is unsure of, both.
struct CallReport {
    store::Outcome outcome = store::Outcome::NotSent;
    mcp::Reply reply; ///< The result as sent, with its raw bytes and exchange.
    vendors::Verdict verdict;
    std::optional<Error> error;
    /// What checking the arguments found; problems here are why it was not sent.
    schema::Report input;
    /// Where structuredContent departs from the tool's outputSchema.
    QStringList outputMismatches;
    qint64 durationMs = 0;
    store::CallId historyId = 0; ///< Of a write.
    store::Target target;        ///< Where it went.
};

/// What to send when a person asks for a finished call once more: its retry if its outcome is unknown, and else a
/// new call with fresh ids. An attempt at a retry that did not get through stays a retry.
CallRequest onceMore(CallRequest request, const CallReport &report);

/// The one path of a tool call, whoever makes it: check, gate, journal, send once, classify, record. Destroying it
/// cancels it.
class Call : public QObject {
    Q_OBJECT

public:
    /// Starts from the event loop, and opens the session if need be.
    Call(Session &session, CallRequest request, QObject *parent);
    ~Call() override;

    const CallRequest &request() const { return m_request; }
    /// finished() follows at once. A write that has left is then unknown.
    void cancel();

signals:
    void progressed(const mcpdesk::mcp::Progress &progress);
    /// Emitted once. Use deleteLater() on the call here, not delete.
    void finished(const mcpdesk::desk::CallReport &report);

private:
    void check();
    void gate();
    void confirm(const QList<Concern> &concerns);
    void journal();
    void send();
    void take(const Result<mcp::Reply> &reply);
    void examine();
    void finish();
    void record();
    /// Wraps the next step of the call, which a failure skips.
    template <class T = void, class Next> Callback<T> then(Next next);

    Desk &m_desk;
    QPointer<Session> m_session;
    CallRequest m_request;
    store::HistoryEntry m_entry;
    CallReport m_report;
    QElapsedTimer m_clock;
    QObject *m_work; ///< The context of each step; null once finished.
    bool m_inFlight = false;
    bool m_journalling = false;
};

} // namespace mcpdesk::desk

#pragma once

#include "app/desk/Call.h"

#include <QMap>

namespace mcpdesk::checks {

constexpr int maxBenchCalls = 100'000;
constexpr int maxBenchConcurrency = 64;

struct BenchPlan {
    mcp::Tool tool;
    json::Value arguments = json::Value::object();
    int count = 100;
    int concurrency = 1;

    /// Refuses a tool that is not marked read-only, and numbers out of bounds.
    Result<> check() const;
};

struct BenchSample {
    double milliseconds = 0;
    bool failed = false;
};

struct BenchReport {
    QList<BenchSample> samples;   ///< In the order in which they ended.
    QMap<QString, qint64> errors; ///< How often each came, with secrets masked.
    double elapsedMs = 0;

    qint64 failures() const;
    double callsPerSecond() const;
    /// "min", "p50", "p90", "p95", "p99" and "max", by nearest rank among the calls that succeeded; empty if none did.
    QList<std::pair<QString, double>> percentiles() const;
};

json::Value toJson(const BenchReport &report);

/// Times many calls of one read-only tool. A first call, which is checked and recorded like any other, is not timed.
class Bench : public QObject {
    Q_OBJECT

public:
    /// Starts from the event loop. It must not outlive the session.
    Bench(desk::Session &session, BenchPlan plan, QObject *parent);

    const BenchReport &report() const { return m_report; }
    /// Gives up the calls in flight; finished() follows at once.
    void stop() { finish({}); }

signals:
    void progressed();
    /// With a `failure`, the bench could not start or go on; report() has what it had measured.
    void finished(const std::optional<mcpdesk::Error> &failure);

private:
    void start(const desk::CallReport &first);
    void send();
    void take(const Result<mcp::Reply> &reply, double milliseconds);
    void finish(const Result<> &outcome);

    desk::Session &m_session;
    BenchPlan m_plan;
    BenchReport m_report;
    QObject *m_work; ///< Null once finished.
    QElapsedTimer m_clock;
    int m_sent = 0;
};

} // namespace mcpdesk::checks

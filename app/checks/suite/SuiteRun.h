#pragma once

#include "app/checks/suite/Suite.h"
#include "app/desk/Call.h"

namespace mcpdesk::checks {

struct StepReport {
    enum class Status {
        Passed,
        Failed,
        Skipped,     ///< It needs a value that no step has saved, or the run has stopped.
        Unconfirmed, ///< It needed a yes, and got none.
    };

    QString name;
    Status status = Status::Skipped;
    QStringList messages; ///< Why it did not pass, with secrets masked.
    store::Outcome outcome = store::Outcome::NotSent;
    json::Value result; ///< With secrets masked.
    qint64 durationMs = 0;
    ExchangeId exchange = 0;
};

struct SuiteReport {
    QString name;
    QDateTime started;
    std::optional<Error> failure; ///< The server could not be reached, or would not let us in.
    QList<StepReport> steps;

    qsizetype count(StepReport::Status status) const;
    bool passed() const { return !failure && count(StepReport::Status::Passed) == steps.size(); }
    bool hasUnknownWrite() const;
    /// One sentence with the counts.
    QString summary() const;
};

struct SuiteOptions {
    desk::Confirm confirm;
    /// Every write needs a yes, and not only one that is destructive.
    bool confirmsEveryWrite = false;
    /// Off, arguments are sent as they are, as another client once sent them.
    bool validates = true;
};

/// Runs a suite's steps in order. It goes on past a failure, but not past a write whose outcome is unknown.
class SuiteRun : public QObject {
    Q_OBJECT

public:
    /// Starts from the event loop. It must not outlive the session.
    SuiteRun(desk::Session &session, Suite suite, SuiteOptions options, QObject *parent);

    /// What is left is skipped, and finished() follows.
    void cancel();

signals:
    void stepFinished(const mcpdesk::checks::StepReport &step);
    void finished(const mcpdesk::checks::SuiteReport &report);

private:
    const SuiteStep &step() const { return m_suite.steps[m_report.steps.size()]; }
    void runNext();
    void prepareCall(const mcp::Tool &tool);
    void judge(const desk::CallReport &call);
    void conclude(StepReport report);

    desk::Session &m_session;
    Suite m_suite;
    SuiteOptions m_options;
    SuiteReport m_report;
    QObject *m_work; ///< The context of whatever waits, other than a call.
    QPointer<desk::Call> m_call;
    QString m_stopReason;
    bool m_finished = false;
};

/// "passed", "failed", "skipped" or "unconfirmed".
QString keyword(StepReport::Status status);
json::Value toJson(const StepReport &step);
json::Value toJson(const SuiteReport &report);
/// The XML that CI services read. Connecting is a test case of its own.
QByteArray toJUnit(const QList<SuiteReport> &reports);

} // namespace mcpdesk::checks

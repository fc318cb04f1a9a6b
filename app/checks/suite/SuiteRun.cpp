#include "app/checks/suite/SuiteRun.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/desk/vendors/Reads.h"
#include "app/mcp/ResultData.h"
#include "app/reports/Text.h"

namespace mcpdesk::checks {

namespace {

/// What a step's paths lead into.
json::Value subjectOf(const desk::CallReport &call)
{
    json::Value subject = call.reply.result;
    subject.set("data", mcp::resultData(call.reply.result));
    subject.set("text", mcp::resultText(call.reply.result));
    subject.set("error", call.reply.error);
    subject.set("durationMs", call.durationMs);
    return subject;
}

QString wrongOutcome(const SuiteStep &step, const desk::CallReport &call, const json::Value &maskedResult)
{
    constexpr qsizetype longestQuote = 300;
    if (call.error)
        return call.error->toString();
    return Tr::tr("The outcome is %1, and not %2. %3")
        .arg(store::keyword(call.outcome), store::keyword(step.outcome),
             mcp::resultText(maskedResult).left(longestQuote).simplified())
        .trimmed();
}

} // namespace

SuiteRun::SuiteRun(desk::Session &session, Suite suite, SuiteOptions options, QObject *parent)
    : QObject(parent),
      m_session(session),
      m_suite(std::move(suite)),
      m_options(std::move(options)),
      m_report{.name = m_suite.name, .started = QDateTime::currentDateTimeUtc()},
      m_work(new QObject(this))
{
    const auto listed = [this](const Result<mcp::Listing> &tools) {
        if (!tools) {
            m_report.failure = tools.error();
            m_stopReason = Tr::tr("There is no connection.");
        }
        runNext();
    };
    connect(&session, &desk::Session::serverChanged, this, &SuiteRun::cancel);
    session.list(mcp::ListKind::Tools, m_work, listed, desk::Session::Freshness::Reload);
}

void SuiteRun::cancel()
{
    if (m_finished || !m_stopReason.isEmpty())
        return;
    m_stopReason = Tr::tr("The run was cancelled.");
    if (m_call)
        return m_call->cancel();
    delete std::exchange(m_work, new QObject(this));
    later(m_work, [this] { runNext(); });
}

void SuiteRun::runNext()
{
    if (m_report.steps.size() == m_suite.steps.size()) {
        m_finished = true;
        emit finished(m_report);
        return;
    }
    if (!m_stopReason.isEmpty())
        return conclude({.messages = {m_stopReason}});
    QStringList unset = step().references();
    unset.removeIf([this](const QString &name) { return m_suite.variables.contains(name); });
    if (!unset.isEmpty())
        return conclude({.messages = {Tr::tr("It needs a value for: %1.").arg(unset.join(", "))}});
    m_session.tool(step().tool, m_work, [this](const Result<mcp::Tool> &tool) {
        if (tool)
            prepareCall(*tool);
        else
            conclude({.status = StepReport::Status::Failed, .messages = {tool.error().cause}});
    });
}

void SuiteRun::prepareCall(const mcp::Tool &tool)
{
    desk::CallRequest request = desk::runAgain(
        {.arguments = substituted(step().arguments, m_suite.variables), .generatedPaths = step().freshIds}, tool,
        desk::catalogOf(m_session));
    // A step that expects a refusal is there to test the server's own checks.
    request.validates = m_options.validates && step().outcome == store::Outcome::Ok;
    request.confirm = m_options.confirm;
    // Only a replay, whose calls are a stranger's, asks about every write.
    request.caller.kind = m_options.confirmsEveryWrite ? store::Caller::Kind::Replay : store::Caller::Kind::Suite;
    if (m_options.confirmsEveryWrite)
        request.leastCaution = store::Server::Caution::High;
    m_call = new desk::Call(m_session, std::move(request), this);
    connect(m_call, &desk::Call::finished, this, [this](const desk::CallReport &report) {
        std::exchange(m_call, nullptr)->deleteLater();
        judge(report);
    });
}

void SuiteRun::judge(const desk::CallReport &call)
{
    const secrets::Redactor &redactor = m_session.desk().redactor();
    StepReport report{.outcome = call.outcome,
                      .result = redactor.redact(call.reply.result),
                      .durationMs = call.durationMs,
                      .exchange = call.error ? call.error->exchange : call.reply.exchange};
    if (call.outcome == store::Outcome::Unknown)
        m_stopReason = Tr::tr("The outcome of an earlier write is unknown.");
    if (call.outcome != step().outcome) {
        const bool declined = call.error && call.error->kind == Error::Kind::Refused &&
                              call.error->step == Step::Input && call.input.isValid();
        report.status = declined ? StepReport::Status::Unconfirmed : StepReport::Status::Failed;
        report.messages += wrongOutcome(step(), call, report.result);
        return conclude(report);
    }
    const json::Value subject = subjectOf(call);
    report.messages = call.outputMismatches;
    for (Expectation expectation : step().expectations) {
        expectation.operand = substituted(expectation.operand, m_suite.variables);
        if (!holds(expectation, subject)) {
            expectation.operand = redactor.redact(expectation.operand);
            report.messages += complaint(expectation, redactor.redact(subject));
        }
    }
    for (const auto &[name, path] : step().saves) {
        if (const json::Value &value = json::find(subject, path); value.exists())
            m_suite.variables.insert(name, value);
        else
            report.messages += Tr::tr("There is nothing at %1 to save as %2.").arg(json::toString(path), name);
    }
    report.status = report.messages.isEmpty() ? StepReport::Status::Passed : StepReport::Status::Failed;
    conclude(report);
}

void SuiteRun::conclude(StepReport report)
{
    report.name = step().name;
    for (QString &message : report.messages)
        message = m_session.desk().redactor().redact(message);
    // A later step must not take an older value for the one that this step was to save.
    if (report.outcome != step().outcome) {
        for (const auto &save : step().saves)
            m_suite.variables.remove(save.first);
    }
    m_report.steps += report;
    later(m_work, [this] { runNext(); });
    emit stepFinished(report);
}

} // namespace mcpdesk::checks

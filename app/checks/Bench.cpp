#include "app/checks/Bench.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/mcp/ResultData.h"

#include <cmath>

namespace mcpdesk::checks {

namespace {

double millisecondsOf(const QElapsedTimer &clock)
{
    return static_cast<double>(clock.nsecsElapsed()) / 1e6;
}

json::Value rounded(double number)
{
    return json::Value::real(std::round(number * 100) / 100);
}

} // namespace

Result<> BenchPlan::check() const
{
    if (tool.isWrite()) {
        return fail(Error::Kind::Refused, Step::Input,
                    Tr::tr("%1 is not marked read-only, so it is not run in bulk.").arg(tool.name()),
                    Tr::tr("Choose a tool with readOnlyHint: true."));
    }
    if (count < 1 || count > maxBenchCalls || concurrency < 1 || concurrency > maxBenchConcurrency) {
        return fail(Error::Kind::Usage, Step::Input,
                    Tr::tr("A bench makes 1 to %1 calls, 1 to %2 at a time.")
                        .arg(QString::number(maxBenchCalls), QString::number(maxBenchConcurrency)));
    }
    return {};
}

qint64 BenchReport::failures() const
{
    return std::ranges::count_if(samples, &BenchSample::failed);
}

double BenchReport::callsPerSecond() const
{
    return elapsedMs > 0 ? 1000 * static_cast<double>(samples.size()) / elapsedMs : 0;
}

QList<std::pair<QString, double>> BenchReport::percentiles() const
{
    std::vector<double> times;
    for (const BenchSample &sample : samples) {
        if (!sample.failed)
            times.push_back(sample.milliseconds);
    }
    if (times.empty())
        return {};
    std::ranges::sort(times);
    QList<std::pair<QString, double>> figures{{"min", times.front()}};
    for (const size_t percent : {50, 90, 95, 99})
        figures.emplace_back('p' + QString::number(percent), times[(percent * times.size() + 99) / 100 - 1]);
    figures.emplace_back("max", times.back());
    return figures;
}

json::Value toJson(const BenchReport &report)
{
    json::Value latency = json::Value::object();
    for (const auto &[name, milliseconds] : report.percentiles())
        latency.set(name, rounded(milliseconds));
    json::Value errors = json::Value::array();
    for (const auto &[message, count] : report.errors.asKeyValueRange())
        errors.append(json::Value::object({{"count", count}, {"message", message}}));
    return json::Value::object({{"calls", report.samples.size()},
                                {"failures", report.failures()},
                                {"elapsedMs", rounded(report.elapsedMs)},
                                {"callsPerSecond", rounded(report.callsPerSecond())},
                                {"latencyMs", latency},
                                {"errors", errors}});
}

Bench::Bench(desk::Session &session, BenchPlan plan, QObject *parent)
    : QObject(parent), m_session(session), m_plan(std::move(plan)), m_work(new QObject(this))
{
    if (const Result<> fit = m_plan.check(); !fit) {
        later(m_work, [this, fit] { finish(fit); });
        return;
    }
    connect(&session, &desk::Session::serverChanged, this, [this] { finish(fail(desk::serverWasEdited())); });
    const auto *first = new desk::Call(session, {.tool = m_plan.tool, .arguments = m_plan.arguments}, m_work);
    connect(first, &desk::Call::finished, this, &Bench::start);
}

void Bench::start(const desk::CallReport &first)
{
    if (first.outcome == store::Outcome::NotSent && first.error)
        return finish(fail(*first.error));
    m_clock.start();
    for (int lane = 0; lane < m_plan.concurrency; ++lane)
        send();
}

void Bench::send()
{
    if (!m_work || m_sent == m_plan.count)
        return;
    mcp::Client *client = m_session.client();
    if (!client)
        return finish(
            fail(Error::Kind::Transport, Step::Call, Tr::tr("The connection ended."), Tr::tr("Connect again.")));
    ++m_sent;
    QElapsedTimer clock;
    clock.start();
    client->request(client->toolCall(m_plan.tool, m_plan.arguments), m_work,
                    [this, clock](const Result<mcp::Reply> &reply) { take(reply, millisecondsOf(clock)); });
}

void Bench::take(const Result<mcp::Reply> &reply, double milliseconds)
{
    constexpr qsizetype mostKinds = 20;
    constexpr qsizetype longestMessage = 200;
    if (!m_work)
        return;
    const bool failed = !reply || reply->result["isError"].isTrue();
    if (failed) {
        const QString said = reply ? Tr::tr("Tool error: %1").arg(mcp::resultText(reply->result)) : reply.error().cause;
        const QString message = m_session.desk().redactor().redact(said).left(longestMessage).simplified();
        const bool hasRoom = m_report.errors.size() < mostKinds || m_report.errors.contains(message);
        ++m_report.errors[hasRoom ? message : Tr::tr("Other errors")];
    }
    m_report.samples += {milliseconds, failed};
    m_report.elapsedMs = millisecondsOf(m_clock);
    emit progressed();
    if (!reply && reply.error().kind == Error::Kind::SignIn)
        finish(fail(m_session.desk().masked(reply.error())));
    else if (m_report.samples.size() == m_plan.count)
        finish({});
    else
        send();
}

void Bench::finish(const Result<> &outcome)
{
    if (!m_work)
        return;
    std::exchange(m_work, nullptr)->deleteLater();
    emit finished(outcome ? std::nullopt : std::optional(outcome.error()));
}

} // namespace mcpdesk::checks

#include "app/cli/Files.h"
#include "app/cli/Questions.h"
#include "app/cli/Terminal.h"
#include "app/cli/diagnose/SupportCommands.h"
#include "app/cli/diagnose/VariableOption.h"
#include "app/diagnose/bundle/Replay.h"
#include "app/reports/Text.h"

#include <QFileInfo>

namespace mcpdesk::cli {
namespace {

using StepStatus = checks::StepReport::Status;

/// `failed` says whether a step that ran counts as a failure.
Exit exitForSuites(const QList<checks::SuiteReport> &reports, bool failed)
{
    const auto any = [&reports](const auto &condition) { return std::ranges::any_of(reports, condition); };
    if (any(&checks::SuiteReport::hasUnknownWrite))
        return Exit::Unknown;
    if (wasInterrupted())
        return Exit::Interrupted;
    for (const checks::SuiteReport &report : reports) {
        if (report.failure)
            return exitFor(*report.failure);
    }
    if (failed)
        return Exit::Failed;
    if (!any([](const auto &report) { return report.count(StepStatus::Unconfirmed) > 0; }))
        return Exit::Done;
    printNote(Tr::tr("Some writes were not sent. To allow them, add --yes."));
    return Exit::Refused;
}

class TestCommand : public ServerCommand {
    void declareOwn(Options &options) override
    {
        options.arguments("SUITE", m_files, Tr::tr("Files of calls and what to expect of them"));
        options.option("--junit", "FILE", m_junit, Tr::tr("Also write the results there as JUnit XML"));
        m_variables.declare(options);
        options.flag("-y,--yes", m_yes, Tr::tr("Run destructive tools without asking"));
    }

    Result<> prepare() override
    {
        if (m_files.isEmpty())
            return wrongUsage(Tr::tr("Name a suite after the server."),
                              Tr::tr("\"history suite\" writes one from past calls."));
        for (const QString &file : std::as_const(m_files)) {
            Result<checks::Suite> suite = checks::readSuiteFile(file);
            if (const Result<> set =
                    suite.and_then([&](auto &it) { return m_variables.applyTo(it, desk().redactor()); });
                !set)
                return set;
            if (const QStringList missing = suite->missingVariables(); !missing.isEmpty()) {
                return wrongUsage(Tr::tr("%1 uses variables that nothing sets: %2.").arg(file, missing.join(", ")),
                                  Tr::tr("Give each with --var NAME=TEXT."));
            }
            m_suites += *suite;
        }
        return {};
    }

    void runOn(desk::Session &session) override
    {
        if (m_suites.isEmpty())
            return conclude();
        if (!wantsJson())
            printLine({m_suites.first().name, Style::Bold});
        auto *run = new checks::SuiteRun(session, m_suites.takeFirst(), {.confirm = confirmation(m_yes, this)}, this);
        onInterrupt([this, run] {
            m_suites.clear();
            run->cancel();
        });
        connect(run, &checks::SuiteRun::stepFinished, this, &TestCommand::showStep);
        connect(run, &checks::SuiteRun::finished, this, [this, &session](const checks::SuiteReport &ended) {
            if (ended.failure)
                report(*ended.failure);
            if (!wantsJson())
                printLine({ended.summary(), ended.passed() ? Style::Good : Style::Bad});
            m_reports += ended;
            if (ended.hasUnknownWrite())
                m_suites.clear();
            runOn(session);
        });
    }

    void showStep(const checks::StepReport &step)
    {
        if (wantsJson())
            return;
        const Style style = step.status == StepStatus::Passed   ? Style::Good
                            : step.status == StepStatus::Failed ? Style::Bad
                                                                : Style::Warning;
        printPieces({{"  " + keyword(step.status) + "  ", style},
                     step.name,
                     {"  " + shownDuration(step.durationMs), Style::Dim}});
        for (const QString &message : step.messages)
            printLine("      " + message);
    }

    void conclude()
    {
        if (wantsJson())
            printJson(reports::jsonArray(m_reports));
        const Exit exit = exitForSuites(m_reports, std::ranges::any_of(m_reports, [](const auto &it) {
                                            return it.count(StepStatus::Failed) > 0 ||
                                                   (!it.passed() && it.count(StepStatus::Unconfirmed) == 0);
                                        }));
        const Result<> written = m_junit.isEmpty() ? Result<>() : writeFile(m_junit, checks::toJUnit(m_reports));
        if (!written)
            report(written.error());
        finish(written || exit != Exit::Done ? exit : Exit::Usage);
    }

    QStringList m_files;
    QString m_junit;
    VariableOption m_variables;
    bool m_yes = false;
    QList<checks::Suite> m_suites;
    QList<checks::SuiteReport> m_reports;
};

class ReplayCommand : public Command {
    void declare(Options &options) override
    {
        options.argument("FILE", m_file, Tr::tr("A bundle"));
        options.argument("SERVER", m_server, Tr::tr("Where to send its calls; never taken from the bundle"));
        options.option("--from", "NAME", m_from, Tr::tr("Whose calls, if the bundle has several servers"));
        m_variables.declare(options);
        options.flag("-y,--yes", m_yes, Tr::tr("Send the writes without asking"));
        m_options.declare(options);
    }

    void run() override
    {
        const Result<diagnose::Bundle> bundle =
            diagnose::readBundleFile(m_file).and_then([this](const auto &it) { return it.about(m_from); });
        Result<checks::Suite> suite =
            bundle.and_then([this](const auto &it) { return diagnose::suiteFromBundle(it, m_file); });
        if (const Result<> set = suite.and_then([&](auto &it) { return m_variables.applyTo(it, desk().redactor()); });
            !set)
            return failWith(set.error());
        m_bundle = *bundle;
        if (const QStringList missing = suite->missingVariables(); !missing.isEmpty())
            printNote(Tr::tr("These arguments held secrets. Give each with --var, or its call is left out: %1")
                          .arg(missing.join(", ")));
        if (m_bundle.calls.isEmpty())
            printNote(Tr::tr("The bundle holds no call, so only the connection is tried."));
        withSession(m_server, m_options, [this, suite](desk::Session &session) {
            auto *run = new checks::SuiteRun(session, *suite, diagnose::replayOptions(confirmation(m_yes, this)), this);
            onInterrupt([run] { run->cancel(); });
            connect(run, &checks::SuiteRun::stepFinished, this, &ReplayCommand::showCall);
            connect(run, &checks::SuiteRun::finished, this, &ReplayCommand::conclude);
        });
    }

    void showCall(const checks::StepReport &step)
    {
        constexpr size_t mostDifferences = 10;
        const diagnose::ReplayedCall &call =
            m_calls.emplace_back(diagnose::compareReplay(m_bundle, m_calls.size(), step));
        if (wantsJson())
            return;
        const bool wasCompared = step.outcome == store::Outcome::Ok && call.whyNotCompared.isEmpty();
        const Style style = call.fails() ? Style::Bad : wasCompared ? Style::Good : Style::Warning;
        printPieces({{step.name + ": ", Style::Bold}, {describe(call.verdict), style}});
        if (!call.whyNotCompared.isEmpty())
            printLine({"    " + Tr::tr("It succeeded.") + ' ' + call.whyNotCompared, Style::Dim});
        for (const QString &message : step.messages)
            printLine("    " + message);
        for (const json::Difference &it :
             std::span(call.differences).first(std::min(call.differences.size(), mostDifferences)))
            printLine({QString("    %1: %2 -> %3")
                           .arg(json::toString(it.path), reports::brief(it.before), reports::brief(it.after)),
                       Style::Dim});
        if (call.differences.size() > mostDifferences)
            printLine({"    " + Tr::tr("%n more differences are in --json.", nullptr,
                                       call.differences.size() - mostDifferences),
                       Style::Dim});
    }

    void conclude(const checks::SuiteReport &ended)
    {
        if (ended.failure)
            report(*ended.failure);
        if (wantsJson())
            printJson(reports::jsonArray(m_calls));
        const Exit exit = exitForSuites({ended}, std::ranges::any_of(m_calls, &diagnose::ReplayedCall::fails));
        const bool omitsWrite = std::ranges::any_of(m_calls, &diagnose::ReplayedCall::isOmittedWrite);
        finish(exit == Exit::Done && omitsWrite ? Exit::Refused : exit);
    }

    QString m_file;
    QString m_server;
    QString m_from;
    VariableOption m_variables;
    bool m_yes = false;
    ServerOptions m_options;
    diagnose::Bundle m_bundle;
    QList<diagnose::ReplayedCall> m_calls;
};

/// A command that makes a suite.
class SuiteWriter : public Command {
protected:
    void declareOutput(Options &options)
    {
        options.option("-o,--output", "FILE", m_output, Tr::tr("Write it there, and not to stdout"));
    }
    QString suiteName() const { return m_output.isEmpty() ? QString("suite") : QFileInfo(m_output).baseName(); }

    void write(const Result<checks::Suite> &suite)
    {
        if (!suite)
            return failWith(suite.error());
        if (const QStringList missing = suite->missingVariables(); !missing.isEmpty())
            printNote(
                Tr::tr("These arguments held secrets. Give each to \"test\" with --var: %1").arg(missing.join(", ")));
        if (!m_output.isEmpty())
            return then([this] { finish(); })(
                writeFile(m_output, json::print(toJson(*suite), json::Layout::Indented) + '\n'));
        printIndentedJson(toJson(*suite));
        finish();
    }

private:
    QString m_output;
};

class HistorySuiteCommand : public SuiteWriter {
    void declare(Options &options) override
    {
        options.arguments("ID", m_ids, Tr::tr("Past calls, in the order to run them"));
        declareOutput(options);
    }

    void run() override
    {
        if (m_ids.isEmpty())
            return failWith(wrongUsage(Tr::tr("Name at least one call."), Tr::tr("\"history\" lists their ids.")));
        if (m_calls.size() == m_ids.size())
            return write(checks::suiteFromHistory(suiteName(), m_calls, desk().redactor()));
        const store::CallId id = m_ids[m_calls.size()].toLongLong();
        if (id <= 0)
            return failWith(wrongUsage(Tr::tr("\"%1\" is not the id of a call.").arg(m_ids[m_calls.size()])));
        desk().history().get(id, this, then<store::HistoryEntry>([this](const auto &entry) {
                                 m_calls += entry;
                                 run();
                             }));
    }

    QStringList m_ids;
    QList<store::HistoryEntry> m_calls;
};

class BundleSuiteCommand : public SuiteWriter {
    void declare(Options &options) override
    {
        options.argument("FILE", m_file, Tr::tr("A bundle"));
        options.option("--from", "NAME", m_from, Tr::tr("Whose calls, if the bundle has several servers"));
        declareOutput(options);
    }

    void run() override
    {
        write(diagnose::readBundleFile(m_file)
                  .and_then([this](const auto &bundle) { return bundle.about(m_from); })
                  .and_then([this](const auto &part) { return diagnose::suiteFromBundle(part, suiteName()); }));
    }

    QString m_file;
    QString m_from;
};

} // namespace

QList<CommandInfo> suiteCommands()
{
    return {{"replay", Tr::tr("Send a bundle's calls to a server, and show what differs"), "replay ticket.json tasks",
             makeCommand<ReplayCommand>},
            {"test", Tr::tr("Run suites of calls with assertions"), "test tasks smoke.json --junit results.xml",
             makeCommand<TestCommand>},
            {"history suite", Tr::tr("Turn past calls into a suite"), "history suite 1 2 -o smoke.json",
             makeCommand<HistorySuiteCommand>},
            {"bundle suite", Tr::tr("Turn a bundle's calls into a suite"), "bundle suite ticket.json -o smoke.json",
             makeCommand<BundleSuiteCommand>}};
}

} // namespace mcpdesk::cli

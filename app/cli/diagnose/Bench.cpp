#include "app/checks/Bench.h"

#include "app/cli/Calling.h"
#include "app/cli/Files.h"
#include "app/cli/Listings.h"
#include "app/cli/diagnose/SupportCommands.h"

namespace mcpdesk::cli {
namespace {

class BenchCommand : public ServerCommand {
    void declareOwn(Options &options) override
    {
        options.argument("TOOL", m_tool, Tr::tr("A tool that is marked read-only"));
        options.arguments("FIELD", m_fields, Tr::tr("path=text or path:=json"));
        options.option("--args", "FILE", m_argumentsFile, Tr::tr("Arguments as a JSON object; - is standard input"));
        options.option("-n,--count", "COUNT", m_plan.count, Tr::tr("How many calls; 100 unless given"));
        options.option("-c,--concurrency", "COUNT", m_plan.concurrency, Tr::tr("How many at a time; 1 unless given"));
    }

    Result<> prepare() override
    {
        return readObject(m_argumentsFile).map([this](const json::Value &read) {
            if (read.exists())
                m_plan.arguments = read;
        });
    }

    void runOn(desk::Session &session) override
    {
        withTool(*this, session, m_tool, [this, &session](const mcp::Tool &tool) { start(session, tool); });
    }

    void start(desk::Session &session, const mcp::Tool &tool)
    {
        desk::CallRequest request{.tool = tool, .arguments = m_plan.arguments};
        if (const Result<> applied = applyFields(request, m_fields); !applied)
            return failWith(applied.error());
        m_plan.tool = tool;
        m_plan.arguments = request.arguments;
        auto *bench = new checks::Bench(session, m_plan, this);
        onInterrupt([this, bench] {
            finish(Exit::Interrupted);
            bench->stop();
        });
        connect(bench, &checks::Bench::progressed, this, [this, bench] {
            constexpr int updates = 20;
            const qsizetype done = bench->report().samples.size();
            if (done % std::max(m_plan.count / updates, 1) == 0)
                printProgress(Tr::tr("%1 of %n calls", nullptr, m_plan.count).arg(done));
        });
        connect(bench, &checks::Bench::finished, this, [this, bench](const std::optional<Error> &failure) {
            if (!bench->report().samples.isEmpty())
                wantsJson() ? printJson(toJson(bench->report())) : show(bench->report());
            if (failure)
                failWith(*failure);
            else
                finish(bench->report().failures() > 0 ? Exit::Failed : Exit::Done);
        });
    }

    static void show(const checks::BenchReport &report)
    {
        QList<std::pair<QString, Text>> details{
            {Tr::tr("Calls"), QString::number(report.samples.size())},
            {Tr::tr("Failed"), {QString::number(report.failures()), report.failures() > 0 ? Style::Bad : Style::Good}},
            {Tr::tr("Per second"), QString::number(report.callsPerSecond(), 'f', 1)}};
        for (const auto &[name, milliseconds] : report.percentiles())
            details.emplace_back(name, Tr::tr("%1 ms").arg(milliseconds, 0, 'f', 2));
        printDetails(details);
        for (const auto &[message, count] : report.errors.asKeyValueRange())
            printPieces({{QString::number(count) + " x ", Style::Bad}, message});
    }

    QString m_tool;
    QStringList m_fields;
    QString m_argumentsFile;
    checks::BenchPlan m_plan;
};

} // namespace

QList<CommandInfo> benchCommands()
{
    return {{"bench", Tr::tr("Time many calls of a read-only tool"), "bench tasks paperclip_connection -n 50 -c 4",
             makeCommand<BenchCommand>}};
}

} // namespace mcpdesk::cli

#include "app/cli/Calling.h"
#include "app/cli/Commands.h"
#include "app/cli/Files.h"
#include "app/cli/Listings.h"
#include "app/cli/vendors/Advising.h"
#include "app/desk/StoredCall.h"
#include "app/desk/Targets.h"
#include "app/desk/vendors/Reads.h"

namespace mcpdesk::cli {
namespace {

class CallCommand : public ServerCommand {
    void declareOwn(Options &options) override
    {
        options.argument("TOOL", m_tool, Tr::tr("The tool's name"));
        options.option("--args", "FILE", m_argumentsFile, Tr::tr("Start from the JSON object in FILE; - is stdin"));
        m_options.declare(options);
        options.flag("--from-current", m_fromCurrent,
                     Tr::tr("Where the tool replaces a whole list, start from the current one"));
        options.option("--save", "NAME", m_saveAs, Tr::tr("Also keep the call under this name"));
    }

    Result<> prepare() override
    {
        return readObject(m_argumentsFile).map([this](const json::Value &read) { m_base = read; });
    }

    void runOn(desk::Session &session) override
    {
        withTool(*this, session, m_tool, [this, &session](const mcp::Tool &tool) { call(session, tool); });
    }

    void call(desk::Session &session, const mcp::Tool &tool)
    {
        desk::CallRequest request{.tool = tool, .arguments = m_base.exists() ? m_base : json::Value::object()};
        const auto next = [this, &session](const desk::CallRequest &started) { complete(session, started); };
        if (m_fromCurrent)
            withCurrentSet(*this, session, request, m_options.fields, next);
        else
            next(request);
    }

    void complete(desk::Session &session, desk::CallRequest request)
    {
        if (const Result<> applied = applyFields(request, m_options.fields); !applied)
            return failWith(applied.error());
        request.generateIds(desk::catalogOf(session));
        withOrganization(*this, session, request.tool, request.arguments, !m_options.dryRun,
                         [this, &session, request](const json::Value &arguments) mutable {
                             request.arguments = arguments;
                             send(session, request);
                         });
    }

    void send(desk::Session &session, desk::CallRequest request)
    {
        if (m_saveAs.isEmpty())
            return runCall(*this, session, std::move(request), m_options);
        const store::Call call = desk::storable(session.server(), request, desk().redactor());
        for (const json::Path &path : call.secretPaths) {
            printWarning(Tr::tr("%1 holds a secret, which is not saved. \"saved run\" will ask for that field.")
                             .arg(json::toString(path)));
        }
        desk().savedCalls().save({m_saveAs, desk::madeOn(session, call)}, this,
                                 then([this, &session, request] { runCall(*this, session, request, m_options); }));
    }

    QString m_tool;
    QString m_argumentsFile;
    QString m_saveAs;
    bool m_fromCurrent = false;
    CallOptions m_options;
    json::Value m_base;
};

json::Value problemsAsJson(const std::vector<schema::Problem> &problems)
{
    json::Value list = json::Value::array();
    for (const schema::Problem &problem : problems) {
        list.append(json::Value::object(
            {{"path", json::toString(problem.path)}, {"keyword", problem.keyword}, {"message", problem.message}}));
    }
    return list;
}

class ValidateCommand : public Command {
    void declare(Options &options) override
    {
        options.argument("SCHEMA_FILE", m_schemaFile, Tr::tr("A JSON Schema, 2020-12 unless it names draft-07"));
        options.argument("JSON_FILE", m_valueFile, Tr::tr("The value to check; - is stdin"));
    }

    void run() override
    {
        const Result<json::Value> source = json::parseFile(m_schemaFile);
        // Exit 3 is the verdict on the value, which a broken schema does not give.
        if (!source)
            return failWith(wrongUsage(source.error().cause, source.error().advice));
        if (!source->isObject() && !source->isBool()) {
            return failWith(
                wrongUsage(Tr::tr("%1 holds no schema, which is an object, true or false.").arg(m_schemaFile),
                           Tr::tr("Give the schema first and the value second.")));
        }
        const Result<json::Value> value = json::parseFile(m_valueFile);
        if (!value)
            return failWith(value.error());
        const schema::Report report = schema::Schema(*source).validate(*value);
        show(report);
        finish(report.isValid() ? Exit::Done : Exit::Refused);
    }

    void show(const schema::Report &report) const
    {
        if (wantsJson()) {
            return printJson(json::Value::object({{"valid", report.isValid()},
                                                  {"problems", problemsAsJson(report.problems)},
                                                  {"warnings", problemsAsJson(report.warnings)},
                                                  {"unchecked", problemsAsJson(report.unchecked)}}));
        }
        warnAboutInput(report);
        for (const schema::Problem &problem : report.problems)
            printNote(problem.toString());
        printLine(report.isValid() ? Text(Tr::tr("valid"), Style::Good) : Text(Tr::tr("invalid"), Style::Bad));
    }

    QString m_schemaFile;
    QString m_valueFile;
};

} // namespace

QList<CommandInfo> callCommands()
{
    return {{"call", Tr::tr("Run a tool"),
             "call tasks paperclip_search_tasks query=lidar limit=5\n"
             "call helper create_agent name=\"Bakery tours\" 'topics[0].name=Booking' --dry-run",
             makeCommand<CallCommand>},
            {"validate", Tr::tr("Check a value against a schema, offline"), "validate schema.json value.json",
             makeCommand<ValidateCommand>}};
}

} // namespace mcpdesk::cli

#include "app/cli/Commands.h"
#include "app/cli/Listings.h"
#include "app/schema/Table.h"

namespace mcpdesk::cli {
namespace {

Text effectText(const mcp::Tool &tool)
{
    switch (tool.effect()) {
    case mcp::Tool::Effect::Read:
        return {Tr::tr("read"), Style::Good};
    case mcp::Tool::Effect::Write:
        return {Tr::tr("write"), Style::Warning};
    default:
        return {Tr::tr("destructive"), Style::Bad};
    }
}

void printFields(const QString &title, const json::Value &source)
{
    const std::vector<schema::Row> rows = schema::table(schema::Schema(source));
    if (rows.empty())
        return;
    printHeading(title);
    for (const schema::Row &row : rows) {
        const QString indent(2 * (qsizetype{row.depth} + 1), u' ');
        QStringList facts{row.type, row.required ? Tr::tr("required") : QString(), row.constraints};
        if (row.defaultValue.exists())
            facts.append(Tr::tr("default %1").arg(QString::fromUtf8(json::print(row.defaultValue))));
        facts.removeAll(QString());
        printPieces({{indent + row.path, Style::Accent}, {"  " + facts.join("; "), Style::Dim}});
        if (!row.description.isEmpty())
            printLine(indent + "    " + row.description.trimmed().replace(u'\n', u'\n' + indent + "    "));
    }
}

void printTool(const mcp::Tool &tool)
{
    printPieces({{tool.name() + "  ", Style::Bold},
                 effectText(tool),
                 {tool.isIdempotent() ? Tr::tr(", idempotent") : QString(), Style::Dim}});
    for (const QString &text : {tool.title(), tool.description()}) {
        if (!text.isEmpty())
            printLine(text);
    }
    if (const QString flaw = tool.flaw(); !flaw.isEmpty())
        printWarning(flaw);
    printFields(Tr::tr("Input"), tool.inputSchema());
    printFields(Tr::tr("Output"), tool.outputSchema());
}

void printToolTable(const json::Value &entries)
{
    QList<Texts> rows;
    for (const json::Value &definition : entries.items()) {
        const mcp::Tool tool{definition};
        const QString flaw = tool.flaw();
        const Text about = flaw.isEmpty() ? Text(firstLine(tool.description())) : Text(flaw, Style::Bad);
        rows.append({{tool.name(), Style::Bold}, effectText(tool), about});
    }
    if (rows.isEmpty())
        printNote(Tr::tr("The server lists no tools."));
    else
        printTable({Tr::tr("Tool"), Tr::tr("Effect"), Tr::tr("Description")}, rows);
}

class ToolsCommand : public ServerCommand {
    void declareOwn(Options &options) override
    {
        options.optionalArgument("TOOL", m_tool, Tr::tr("Show this one in full"));
    }

    void runOn(desk::Session &session) override
    {
        if (m_tool.isEmpty()) {
            withList(*this, session, mcp::ListKind::Tools, [this, &session](const mcp::Listing &listing) {
                if (wantsJson())
                    printJson(listing.entries);
                else
                    printToolTable(listing.entries);
                if (listing.entries.size() == 0)
                    finishWithScopeOffer(*this, session, Exit::Done);
                else
                    finish();
            });
            return;
        }
        withTool(*this, session, m_tool, [this](const mcp::Tool &tool) {
            if (wantsJson())
                printJson(tool.definition);
            else
                printTool(tool);
            finish();
        });
    }

    QString m_tool;
};

} // namespace

QList<CommandInfo> toolCommands()
{
    return {{"tools", Tr::tr("List a server's tools, or show one in full"),
             "tools tasks\ntools \"stdio:node server.js\" echo", makeCommand<ToolsCommand>}};
}

} // namespace mcpdesk::cli

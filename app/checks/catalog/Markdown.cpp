#include "app/checks/catalog/Snapshot.h"
#include "app/mcp/Catalog.h"
#include "app/reports/Text.h"
#include "app/schema/Table.h"

namespace mcpdesk::checks {

namespace {

QString paragraph(const json::Value &text)
{
    const QString trimmed = text.toString().trimmed();
    return trimmed.isEmpty() ? QString() : reports::markdownText(trimmed) + "\n\n";
}

QString fieldTable(const QString &title, const json::Value &schema)
{
    QList<QStringList> rows;
    for (const schema::Row &row : schema::table(schema::Schema(schema))) {
        rows.append({row.path, row.type, row.required ? Tr::tr("yes") : QString(), row.constraints,
                     QString::fromUtf8(json::print(row.defaultValue)), row.description});
    }
    const QStringList header{
        title, Tr::tr("Type"), Tr::tr("Required"), Tr::tr("Constraints"), Tr::tr("Default"), Tr::tr("Description")};
    return rows.isEmpty() ? QString() : reports::markdownTable(header, rows) + '\n';
}

QString toolSection(const mcp::Tool &tool)
{
    QStringList traits;
    if (!tool.title().isEmpty())
        traits.append(reports::markdownLine(tool.title()));
    traits.append(!tool.isWrite()                                   ? Tr::tr("read-only")
                  : tool.effect() == mcp::Tool::Effect::Destructive ? Tr::tr("destructive")
                                                                    : Tr::tr("write"));
    if (tool.isIdempotent())
        traits.append(Tr::tr("idempotent"));
    return "### " + reports::markdownLine(tool.name()) + "\n\n*" + traits.join(" · ") + "*\n\n" +
           paragraph(tool.definition["description"]) + fieldTable(Tr::tr("Argument"), tool.inputSchema()) +
           fieldTable(Tr::tr("Result field"), tool.outputSchema());
}

QString promptSection(const json::Value &prompt)
{
    QList<QStringList> rows;
    for (const json::Value &argument : prompt["arguments"].items()) {
        rows.append({argument["name"].toString(), argument["required"].isTrue() ? Tr::tr("yes") : QString(),
                     argument["description"].toString()});
    }
    const QStringList header{Tr::tr("Argument"), Tr::tr("Required"), Tr::tr("Description")};
    return "### " + reports::markdownLine(prompt["name"].toString()) + "\n\n" + paragraph(prompt["description"]) +
           (rows.isEmpty() ? QString() : reports::markdownTable(header, rows) + '\n');
}

QString resourceSection(const QString &title, const json::Value &entries, const char *uriKey)
{
    QList<QStringList> rows;
    for (const json::Value &entry : entries.items()) {
        rows.append({entry[uriKey].toString(), entry["name"].toString(), entry["mimeType"].toString(),
                     entry["description"].toString()});
    }
    const QStringList header{Tr::tr("URI"), Tr::tr("Name"), Tr::tr("Type"), Tr::tr("Description")};
    return rows.isEmpty() ? QString() : "## " + title + "\n\n" + reports::markdownTable(header, rows) + '\n';
}

} // namespace

QString toMarkdown(const Snapshot &snapshot)
{
    QString page =
        "# " + reports::markdownLine(snapshot.server) + "\n\n" + paragraph(snapshot.handshake["instructions"]);
    if (snapshot.tools.size() > 0)
        page += "## " + Tr::tr("Tools") + "\n\n";
    for (const json::Value &tool : snapshot.tools.items())
        page += toolSection({tool});
    if (snapshot.prompts.size() > 0)
        page += "## " + Tr::tr("Prompts") + "\n\n";
    for (const json::Value &prompt : snapshot.prompts.items())
        page += promptSection(prompt);
    page += resourceSection(Tr::tr("Resources"), snapshot.resources, "uri");
    page += resourceSection(Tr::tr("Resource templates"), snapshot.resourceTemplates, "uriTemplate");
    return page.trimmed() + '\n';
}

} // namespace mcpdesk::checks

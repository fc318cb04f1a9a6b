#include "app/assistants/import/Import.h"
#include "app/assistants/import/SettingsText.h"
#include "app/reports/Text.h"
#include "app/store/ServerJson.h"
#include "tests/fuzz/targets/Target.h"

#include <QSet>

namespace mcpdesk::fuzz {
namespace {

using ImportState = assistants::FoundServer::State;

constexpr auto plantedToken = "planted-4f9c1b7e52d8a630";

/// The relaxed reader leaves nulls out.
json::Value withoutNulls(const json::Value &value)
{
    if (value.isArray())
        return reports::jsonArray(value.items(), withoutNulls);
    if (!value.isObject())
        return value.isNull() ? json::Value() : value;
    json::Value object = json::Value::object();
    for (const json::Member &member : value.members())
        object.set(member.name(), withoutNulls(member.value));
    return object;
}

void checkRelaxedReading(const QByteArray &input)
{
    const Result<json::Value> strict = json::parse(input);
    const Result<json::Value> relaxed = assistants::parseRelaxedJson(input, "mcp.json");
    if (!strict || !relaxed)
        return;
    // JsonCpp mends lone surrogates, and Qt drops a leading byte-order mark.
    const QByteArray lowered = input.toLower();
    if (!lowered.contains("\\ud") && !lowered.contains("\\ufeff") && !input.contains("\xEF\xBB\xBF"))
        require(json::equivalent(*relaxed, withoutNulls(*strict)), "plain JSON means the same to both readers");
    require(assistants::parseRelaxedJson("// note\n" + input + "/* note */", "mcp.json").value() == *relaxed,
            "comments change nothing");
}

void checkFoundServer(const assistants::FoundServer &entry)
{
    const store::Server &server = entry.server;
    require(!json::print(toJson(entry)).contains(plantedToken) &&
                !assistants::approvalLines(server).join(u'\n').contains(plantedToken),
            "a secret is never shown");
    require((entry.state == ImportState::Failed) != entry.problem.isEmpty(), "an entry that fails says why");
    if (entry.state == ImportState::Failed)
        return;
    require(server.needsApproval || (!server.isStdio() && server.variables().isEmpty()),
            "nothing runs, and no variable is sent, without approval");
    require(server.name.isEmpty() || store::serverFromJson(store::toJson(server)), "an entry can be saved and read");
}

void checkImportPlan(const QList<assistants::FoundServer> &found)
{
    QList<store::Server> saved;
    QSet<QString> names;
    for (const assistants::FoundServer &entry : assistants::planImport(found, {})) {
        checkFoundServer(entry);
        if (entry.state == ImportState::New) {
            saved += entry.server;
            names += entry.server.name;
        }
    }
    require(names.size() == saved.size(), "each new server has a name of its own");
    for (const assistants::FoundServer &entry : assistants::planImport(found, saved))
        require(entry.state != ImportState::New, "importing twice adds nothing");
}

/// The input stands in for the settings file, and for each file that it names.
void runSettings(const QByteArray &input)
{
    checkRelaxedReading(input);
    for (const QString path :
         {"/project/.vscode/mcp.json", "/project/.gemini/settings.json", "/.codex/config.toml", "/project/snippet",
          "/project/.claude-plugin/plugin.json", "/.claude/plugins/installed_plugins.json"}) {
        const auto read = [&](const QString &wanted) -> Result<QByteArray> {
            return wanted.endsWith(u".json") ? input : "API_TOKEN=" + QByteArray(plantedToken) + '\n' + input;
        };
        const Result<assistants::FoundSettings> found = assistants::readSettings(input, path, read);
        require(found || found.error().cause.startsWith(path), "a refusal names the file");
        if (found)
            checkImportPlan(found->servers);
    }
}

} // namespace

const Target settingsTarget{.run = runSettings, .takesJson = true};

} // namespace mcpdesk::fuzz

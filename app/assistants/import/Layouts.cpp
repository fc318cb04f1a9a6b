#include "app/assistants/import/Layouts.h"

#include "app/assistants/Preset.h"
#include "app/assistants/import/Extension.h"
#include "app/assistants/import/Members.h"
#include "app/assistants/import/Registry.h"
#include "app/assistants/import/SettingsText.h"

#include <QDir>
#include <QRegularExpression>
#include <QSet>

namespace mcpdesk::assistants {

namespace {

constexpr auto pluginManifestPath = "/.claude-plugin/plugin.json";
constexpr auto pluginServersPath = "/.mcp.json";

bool looksLikeEntry(const json::Value &value)
{
    const Members members(value);
    const json::Value command = members.peek({"command"});
    return command.isString() || command.isArray() ||
           members.peek({"url", "httpUrl", "serverUrl", "baseUrl"}).isString();
}

/// Such as "$schema" or "_comment".
bool isRemark(const json::Member &member)
{
    return member.value.isString() && QStringView(u"$_/#").contains(QString(member.name() + ' ').front());
}

/// Entries by name, with nothing around them.
bool looksLikeEntries(const json::Value &value)
{
    const auto isEntry = [](const json::Member &member) { return looksLikeEntry(member.value); };
    const auto mayBeEntry = [](const json::Member &member) { return member.value.isObject() || isRemark(member); };
    return std::ranges::all_of(value.members(), mayBeEntry) && std::ranges::any_of(value.members(), isEntry);
}

ListedEntry inDialect(ListedEntry context, const QString &id)
{
    if (!context.origin.dialect)
        context.origin.dialect = presetWithId(id);
    return context;
}

/// A `context` is an entry with all but its name and members.
class Lister {
public:
    Lister(const ReadText &read, QStringList notes) : m_read(read), m_listing{.notes = std::move(notes)} {}

    void listDocument(const json::Value &document, ListedEntry context, bool isAlone);
    Listing finish() && { return std::move(m_listing); }

private:
    bool listSettings(const json::Value &document, ListedEntry context);
    bool listSection(const json::Value &section, const ListedEntry &context);
    void listMap(const json::Value &map, const ListedEntry &context, const QStringList &switchedOff = {});
    void listUnnamed(const json::Value &entry, ListedEntry context);
    void listOpencode(const json::Value &map, const ListedEntry &context);
    void listPlugin(const json::Value &manifest, ListedEntry context);
    void listInstalledPlugins(const json::Value &plugins, const EntryOrigin &origin);
    QStringList switchedOffInGemini(const EntryOrigin &origin);
    /// Missing for a file that is not there, and for one that cannot be read, which gets a note.
    json::Value readJson(const QString &path, bool mustExist = false);
    bool isFull() const { return m_listing.entries.size() > maxServersInFile; }

    const ReadText &m_read;
    Listing m_listing;
};

json::Value Lister::readJson(const QString &path, bool mustExist)
{
    const Result<QByteArray> text = m_read(path);
    const Result<json::Value> value =
        text.and_then([&](const QByteArray &bytes) { return parseRelaxedJson(bytes, path, &m_listing.notes); });
    if (!value && (text || mustExist))
        m_listing.notes += value.error().cause;
    return value.value_or(json::Value());
}

void Lister::listDocument(const json::Value &document, ListedEntry context, bool isAlone)
{
    const EntryOrigin &origin = context.origin;
    if (isFull())
        return;
    if (origin.file.endsWith(u"/installed_plugins.json"))
        return listInstalledPlugins(document["plugins"], origin);
    if (origin.file.endsWith(pluginManifestPath))
        return listPlugin(document, pluginContext(origin.file.section(u'/', 0, -3), document, origin));
    const bool mayBePlugin = origin.file.endsWith(pluginServersPath);
    if (mayBePlugin) {
        const QString root = QFileInfo(origin.file).path();
        const json::Value manifest = readJson(root + pluginManifestPath);
        if (manifest.exists() || json::print(document).contains("${CLAUDE_PLUGIN_ROOT"))
            context = pluginContext(root, manifest, origin);
    }
    // The rest of an assistant's own settings may well have a "command" or a "url".
    if (listSettings(document, context) || (origin.isInstalled && !mayBePlugin))
        return;
    if (isMcpbManifest(document)) {
        m_listing.entries += listMcpbManifest(document, origin);
    } else if (isRegistryServer(document)) {
        m_listing.entries += listRegistryServer(document, origin);
    } else if (looksLikeEntries(document)) {
        listMap(document, context);
    } else if (looksLikeEntry(document) && (isAlone || document["command"].exists() || document["type"].exists())) {
        // Among a README's other blocks, a mere "url" is more likely the argument of a tool.
        listUnnamed(document, context);
    }
}

/// Returns whether the document has any section for servers.
bool Lister::listSettings(const json::Value &document, ListedEntry context)
{
    for (const json::Value &inputs : {document["inputs"], document["mcp"]["inputs"]}) {
        for (const json::Value &input : inputs.items()) {
            context.questions.insert(input["id"].toString(), input["description"].toString());
            if (!input["default"].toString().isEmpty() && !input["password"].isTrue())
                context.values.insert("input:" + input["id"].toString(), {input["default"].toString()});
        }
    }
    if (document["sandbox"].isObject() && document["servers"].exists())
        context.leftOut += "sandbox";
    context.callbackUrl = document["mcp_oauth_callback_url"];
    context.callbackPort = document["mcp_oauth_callback_port"];
    const bool hasSection = listSection(document, context);
    for (const json::Member &project : document["projects"].members()) {
        context.origin.project = context.origin.folder = project.name();
        listSection(project.value, context);
    }
    // The registry's API gives a list under the name that VS Code uses for its map.
    for (const json::Value &server : document["servers"].items()) {
        if (!isFull() && isRegistryServer(server))
            m_listing.entries += listRegistryServer(server, context.origin);
    }
    return hasSection;
}

bool Lister::listSection(const json::Value &section, const ListedEntry &context)
{
    const json::Value &mcp = section["mcp"];
    const bool isOpencode = mcp.isObject() && !looksLikeEntry(mcp) && !mcp["servers"].exists();
    if (section["mcpServers"].exists()) {
        listMap(section["mcpServers"], context,
                section["disabledMcpServers"].toStringList() + switchedOffInGemini(context.origin));
    }
    listMap(section["mcp_servers"], inDialect(context, "codex"));
    for (const json::Value &map : {section["servers"], section["context_servers"], mcp["servers"]})
        listMap(map, context);
    if (isOpencode)
        listOpencode(mcp, inDialect(context, "opencode"));
    return isOpencode || mcp["servers"].exists() ||
           std::ranges::any_of(std::array{"mcpServers", "mcp_servers", "servers", "context_servers"},
                               [&section](const char *key) { return section[key].exists(); });
}

void Lister::listMap(const json::Value &map, const ListedEntry &context, const QStringList &switchedOff)
{
    for (const json::Member &member : map.members()) {
        if (isFull())
            return;
        if (isRemark(member))
            continue;
        ListedEntry listed = member.value["auth"]["CLIENT_ID"].exists() ? inDialect(context, "cursor") : context;
        listed.name = member.name();
        listed.entry = member.value;
        listed.switchedOff |= switchedOff.contains(member.name(), Qt::CaseInsensitive);
        m_listing.entries += listed;
    }
    // Some programs keep a list, in which each entry has its "name".
    for (const json::Value &item : map.items()) {
        if (!isFull() && looksLikeEntry(item))
            listUnnamed(item, context);
    }
}

void Lister::listUnnamed(const json::Value &entry, ListedEntry context)
{
    context.entry = entry;
    m_listing.entries += context;
}

void Lister::listOpencode(const json::Value &map, const ListedEntry &context)
{
    for (const json::Member &member : map.members()) {
        // Gemini CLI keeps lists and texts under the same name.
        if (!member.value.isObject())
            continue;
        if (member.value.size() == 1 && member.value["enabled"].exists())
            m_listing.notes +=
                Tr::tr("%1 is only switched on or off here, and is defined elsewhere.").arg(member.name());
        else
            listMap(json::Value::object({member}), context);
    }
}

QStringList Lister::switchedOffInGemini(const EntryOrigin &origin)
{
    if (!origin.isInstalled || origin.dialect->id != u"gemini-cli")
        return {};
    const json::Value states = readJson(QFileInfo(origin.file).path() + "/mcp-server-enablement.json");
    QStringList names;
    for (const json::Member &state : states.members()) {
        if (state.value["enabled"].isFalse())
            names += state.name();
    }
    return names;
}

void Lister::listPlugin(const json::Value &manifest, ListedEntry context)
{
    const QString root = context.origin.folder;
    const json::Value &named = manifest["mcpServers"];
    const json::Value parts = named.isArray() ? named : json::Value::array({named});
    QSet<QString> listed;
    const auto listFile = [&](const QString &path, bool mustExist) {
        if (isFull() || listed.contains(path))
            return;
        listed += path;
        const json::Value servers = readJson(path, mustExist);
        context.origin.file = path;
        listMap(servers["mcpServers"].exists() ? servers["mcpServers"] : servers, context);
    };
    for (const json::Value &part : parts.items()) {
        const QString path = part.toString().replace("${CLAUDE_PLUGIN_ROOT}", root);
        context.origin.file = root + pluginManifestPath;
        if (path.endsWith(u".mcpb") || path.endsWith(u".dxt"))
            m_listing.notes += Tr::tr("%1 is a packed bundle. Unpack it, then import its manifest.json.").arg(path);
        else if (part.isString())
            listFile(QDir::cleanPath(QDir(root).filePath(path)), true);
        else
            listMap(part, context);
    }
    listFile(root + pluginServersPath, false);
}

void Lister::listInstalledPlugins(const json::Value &plugins, const EntryOrigin &origin)
{
    static const QRegularExpression notInFolderName(R"([^\w-])");
    const QString folder = QFileInfo(origin.file).path();
    const json::Value enabled = readJson(QDir::cleanPath(folder + "/../settings.json"))["enabledPlugins"];
    for (const json::Member &plugin : plugins.members()) {
        const json::Value installs = plugin.value.isArray() ? plugin.value : json::Value::array({plugin.value});
        for (const json::Value &install : installs.items()) {
            const QString root = QDir::cleanPath(install["installPath"].toString());
            if (root.isEmpty() || isFull())
                continue;
            const json::Value manifest = readJson(root + pluginManifestPath);
            ListedEntry context = pluginContext(root, manifest, origin);
            const QString data = folder + "/data/" + plugin.name().replace(notInFolderName, "-");
            context.values.insert("CLAUDE_PLUGIN_DATA", {data});
            context.environment += {"CLAUDE_PLUGIN_DATA", data, false};
            context.origin.project = install["projectPath"].toString();
            context.switchedOff = enabled[plugin.name()].isFalse();
            listPlugin(manifest, context);
        }
    }
}

} // namespace

Listing listEntries(const SettingsDocuments &documents, const EntryOrigin &origin, const ReadText &read)
{
    Lister lister(read, documents.notes);
    for (const SettingsDocument &document : documents.all)
        lister.listDocument(document.value, inDialect({.origin = origin}, document.dialect), documents.all.size() == 1);
    return std::move(lister).finish();
}

} // namespace mcpdesk::assistants

#include "app/assistants/import/Extension.h"

#include "app/assistants/Preset.h"
#include "app/assistants/import/EntryText.h"

#include <QDir>
#include <QStandardPaths>

namespace mcpdesk::assistants {

namespace {

/// As Node.js names it.
#if defined(Q_OS_WIN)
constexpr auto manifestPlatform = "win32";
#elif defined(Q_OS_MACOS)
constexpr auto manifestPlatform = "darwin";
#else
constexpr auto manifestPlatform = "linux";
#endif

/// Gives each `${user_config.KEY}` its default. One without is asked for if it is required, and else is empty.
void addUserConfig(ListedEntry &listed, const json::Value &options)
{
    const QHash<QString, QStringList> folders = listed.values;
    const auto withFolders = [&folders](const json::Value &value) {
        QString text = json::plainText(value);
        for (const auto &[name, folder] : folders.asKeyValueRange())
            text.replace("${" + name + '}', folder.value(0));
        return text;
    };
    QStringList optional;
    for (const json::Member &option : options.members()) {
        const json::Value &usual = option.value["default"];
        QStringList values;
        for (const json::Value &item : usual.items())
            values += withFolders(item);
        if (!usual.isArray() && usual.exists() && !usual.is(""))
            values += withFolders(usual);
        if (values.isEmpty() && option.value["required"].isTrue()) {
            values += inputReference(option.name());
        } else if (values.isEmpty()) {
            optional += option.name();
            // An empty argument keeps the place of one that an option before it expects.
            if (!option.value["multiple"].isTrue())
                values += QString();
        }
        listed.values.insert("user_config." + option.name(), values);
        listed.questions.insert(option.name(), option.value["description"].toString());
    }
    if (!optional.isEmpty())
        listed.notes += Tr::tr("These are optional, and are not set: %1.").arg(optional.join(", "));
}

} // namespace

bool isMcpbManifest(const json::Value &document)
{
    return document["server"]["mcp_config"].isObject() || document["server"]["entry_point"].isString();
}

ListedEntry listMcpbManifest(const json::Value &manifest, const EntryOrigin &origin)
{
    const json::Value &server = manifest["server"];
    ListedEntry listed{.entry = server["mcp_config"], .origin = origin};
    if (manifest["name"].isString())
        listed.name = manifest["name"].toString();
    if (!listed.entry.exists() && server["type"].is("uv")) {
        const QStringList words{"run", "--directory", "${__dirname}", server["entry_point"].toString()};
        listed.entry = json::Value::object({{"command", "uv"}, {"args", words}});
    }
    const json::Value overrides = listed.entry["platform_overrides"][manifestPlatform];
    listed.entry.set("platform_overrides", {});
    for (const char *key : {"command", "args", "env"}) {
        if (overrides[key].exists())
            listed.entry.set(key, overrides[key]);
    }
    listed.values = {{"HOME", {QDir::homePath()}},
                     {"DESKTOP", {QStandardPaths::writableLocation(QStandardPaths::DesktopLocation)}},
                     {"DOCUMENTS", {QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation)}},
                     {"DOWNLOADS", {QStandardPaths::writableLocation(QStandardPaths::DownloadLocation)}}};
    if (!origin.file.isEmpty()) {
        listed.origin.folder = QFileInfo(origin.file).path();
        listed.values.insert("__dirname", {listed.origin.folder});
    }
    addUserConfig(listed, manifest["user_config"]);
    const QStringList platforms = manifest["compatibility"]["platforms"].toStringList();
    if (!platforms.isEmpty() && !platforms.contains(manifestPlatform))
        listed.notes += Tr::tr("It is made only for: %1.").arg(platforms.join(", "));
    return listed;
}

ListedEntry pluginContext(const QString &root, const json::Value &manifest, EntryOrigin origin)
{
    origin.dialect = presetWithId("claude-code");
    origin.assistant = origin.dialect->title;
    origin.folder = root;
    ListedEntry context{.origin = origin,
                        .values = {{"CLAUDE_PLUGIN_ROOT", {root}}},
                        .environment = {{"CLAUDE_PLUGIN_ROOT", root, false}}};
    addUserConfig(context, manifest["userConfig"]);
    return context;
}

} // namespace mcpdesk::assistants

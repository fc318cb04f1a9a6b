#include "app/assistants/Preset.h"

#include <QDir>

namespace mcpdesk::assistants {

namespace {

QList<Preset::ScopeSource> scopeSources(const json::Value &names)
{
    using enum Preset::ScopeSource;
    QList<Preset::ScopeSource> sources;
    for (const json::Value &name : names.items())
        sources.append(name.is("challenge") ? Challenge : name.is("resource") ? Resource : Server);
    return sources;
}

Preset readPreset(const QFileInfo &file)
{
    using enum Preset::Resource;
    const json::Value document = json::parseFile(file.filePath()).value();
    const auto fact = [&document](const char *name) { return document["facts"][name]["value"]; };
    const json::Value resource = fact("resource");
    return {
        .id = file.completeBaseName(),
        .title = document["title"].toString(),
        .facts = document["facts"],
        .clientName = fact("clientName").toString(),
        .protocolVersion = fact("protocolVersion").toString(),
        .capabilities = fact("capabilities"),
        .needsPublicUrl = fact("needsPublicUrl").isTrue(),
        .remoteOnly = fact("remoteOnly").isTrue(),
        .registersDynamically = fact("registration").toStringList().contains("dynamic"),
        .usesMetadataDocument = fact("registration").toStringList().contains("cimd"),
        .redirectUris = fact("redirectUris").toStringList(),
        .scopesFrom = scopeSources(fact("scopesFrom")),
        .addsOfflineAccess = fact("addsOfflineAccess").isTrue(),
        .retriesWithoutScope = fact("retriesWithoutScope").isTrue(),
        .resource = resource.is("slashAfterOrigin") ? SlashAfterOrigin
                    : resource.is("serverUrl")      ? ServerUrl
                                                    : Published,
        .maxTools = fact("maxTools").toInteger().value_or(0),
        .maxNameLength = fact("maxNameLength").toInteger().value_or(0),
        .namePrefix = fact("namePrefix").toString(),
        .shortensNames = fact("shortensNames").isTrue(),
        .maxDescriptionLength = fact("maxDescriptionLength").toInteger().value_or(0),
        .dropsRootCombinators = fact("dropsRootCombinators").isTrue(),
        .arraysNeedItems = fact("arraysNeedItems").isTrue(),
        .keyPattern = fact("keyPattern").toString(),
        .refusedDialect = fact("refusedDialect").toString(),
        .removedKeywords = fact("removedKeywords").toStringList(),
        .settingsFiles = fact("settingsFiles").toStringList(),
        .bareVariables = fact("bareVariables").isTrue(),
        .tildeInArguments = fact("tildeInArguments").isTrue(),
        .appendsToPath = fact("appendsToPath").isTrue(),
        .passesAllVariables = fact("passesAllVariables").isTrue(),
        .startsBesideSettings = fact("startsBesideSettings").isTrue(),
        .fixedClientCallback = fact("fixedClientCallback").toString(),
    };
}

} // namespace

const QList<Preset> &presets()
{
    static const QList<Preset> all = [] {
        QList<Preset> read;
        for (const QFileInfo &file : QDir(":/clients").entryInfoList())
            read.append(readPreset(file));
        std::ranges::sort(read, {}, &Preset::id);
        return read;
    }();
    return all;
}

const Preset *presetWithId(const QString &id)
{
    const auto found = std::ranges::find(presets(), id, &Preset::id);
    return found == presets().end() ? nullptr : &*found;
}

QList<Preset> assistants()
{
    QList<Preset> known = presets();
    known.removeIf([](const Preset &preset) { return preset.clientName.isEmpty(); });
    return known;
}

Result<Preset> findAssistant(const QString &name)
{
    QStringList ids;
    for (const Preset &preset : assistants()) {
        if (QStringList{preset.id, preset.title}.contains(name, Qt::CaseInsensitive))
            return preset;
        ids.append(preset.id);
    }
    return fail(Error::Kind::Usage, Step::Input, Tr::tr("There is no preset for an assistant named %1.").arg(name),
                Tr::tr("Use one of: %1.").arg(ids.join(", ")));
}

json::Value toJson(const Preset &preset)
{
    return json::Value::object({{"id", preset.id}, {"title", preset.title}, {"facts", preset.facts}});
}

} // namespace mcpdesk::assistants

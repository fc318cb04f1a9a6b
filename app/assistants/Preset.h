#pragma once

#include "app/json/Value.h"

namespace mcpdesk::assistants {

/// How one assistant behaves as an MCP client, from resources/clients/ID.json. What is unknown is empty or zero.
struct Preset {
    enum class ScopeSource { Challenge, Resource, Server };
    enum class Resource {
        Published,        ///< As the resource metadata spells it.
        SlashAfterOrigin, ///< Likewise, but a bare origin gains a slash.
        ServerUrl,        ///< The address that the user typed, without its query.
    };

    QString id;
    QString title;
    json::Value facts; ///< As in the file: each has a `value`, a `source` and perhaps a `note`.

    QString clientName;
    QString protocolVersion;
    json::Value capabilities;
    bool needsPublicUrl = false;
    bool remoteOnly = false;

    bool registersDynamically = false;
    bool usesMetadataDocument = false;
    QStringList redirectUris;
    QList<ScopeSource> scopesFrom; ///< The first that names any scope wins.
    bool addsOfflineAccess = false;
    bool retriesWithoutScope = false;
    Resource resource = Resource::Published;

    qint64 maxTools = 0;
    qint64 maxNameLength = 0; ///< With the prefix.
    QString namePrefix;       ///< `{server}` stands for the server's name.
    bool shortensNames = false;
    qint64 maxDescriptionLength = 0;
    bool dropsRootCombinators = false;
    bool arraysNeedItems = false;
    QString keyPattern;
    QString refusedDialect;
    QStringList removedKeywords;

    /// Each starts with `{home}`, `{config}`, `{localAppData}`, `{project}` or `{$VARIABLE}`. One folder may be `*`.
    QStringList settingsFiles;
    bool bareVariables = false;        ///< `$NAME` is a variable in its settings.
    bool tildeInArguments = false;     ///< An argument that starts with `~/` is in the home folder.
    bool appendsToPath = false;        ///< An entry's `PATH` is added to the end of the inherited one.
    bool passesAllVariables = false;   ///< A command gets its whole environment.
    bool startsBesideSettings = false; ///< A command runs in the folder of the settings file.
    /// Where a client that was registered beforehand is called back, unless its entry says. No port means any.
    QString fixedClientCallback;
};

/// Every preset, also of programs of which only the settings are known.
const QList<Preset> &presets();
/// Null if there is none.
const Preset *presetWithId(const QString &id);
/// Those that can be imitated.
QList<Preset> assistants();
/// By id or title, in any case.
Result<Preset> findAssistant(const QString &name);

json::Value toJson(const Preset &preset);

} // namespace mcpdesk::assistants

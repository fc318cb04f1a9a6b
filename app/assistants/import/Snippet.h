#pragma once

#include "app/json/Value.h"

/// Settings as they are saved, and as READMEs show them.
namespace mcpdesk::assistants {

struct SettingsDocument {
    json::Value value;
    QString dialect; ///< The id of a preset, where the text itself names its program.
};

struct SettingsDocuments {
    QList<SettingsDocument> all;
    QStringList notes; ///< What was passed over.
};

/// Reads JSON or members cut out of it, TOML, commands that add a server, or Markdown with any of these in its code
/// blocks. `path` names the text in messages.
Result<SettingsDocuments> parseSettings(const QByteArray &text, const QString &path);

/// Whether `text` has one of those forms, and so is no URL and no command that starts a server.
bool looksLikeSettings(const QString &text);

} // namespace mcpdesk::assistants

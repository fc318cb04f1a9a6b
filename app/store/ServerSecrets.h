#pragma once

#include "app/json/Value.h"
#include "app/store/Server.h"

namespace mcpdesk::store {

struct SeparatedServer {
    /// Secret settings are empty, and credentials inside its URLs and command are masked.
    Server server;
    /// What belongs in the keychain: an object, empty if there is nothing.
    json::Value secrets = json::Value::object();
    /// Each credential by itself, to be hunted in other text. An ordinary setting is not among them.
    QStringList values;
};

SeparatedServer separateSecrets(Server server);
/// Fills what is empty or masked from `secrets`, and leaves what has been edited.
Server restoreSecrets(Server server, const json::Value &secrets);
/// The value of a header or variable with only its credentials masked, for a person who has to judge it.
QString shownValue(const Setting &setting);
/// Names what was taken out of a separated server, for a message.
QStringList separatedParts(const Server &separated);
/// Whether a URL or the command still has a mask where a credential belongs.
bool holdsMask(const Server &server);
/// The spelling that reads back as the same URL.
QString urlText(const QUrl &url);

} // namespace mcpdesk::store

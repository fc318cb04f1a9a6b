#pragma once

#include <QMap>
#include <QString>
#include <optional>

namespace mcpdesk::store {

class Profile;
struct Server;

/// Short keyed digests of the settings that decide where a call goes and as whom, by name, such as "header X-Env".
using Fingerprint = QMap<QString, QString>;

/// A server as a stored call remembers it. It holds no secret.
struct Target {
    QString id;      ///< Empty for a server that is not saved.
    QString label;   ///< Server::label().
    QString address; ///< Server::shownAddress().
    QString account;
    /// Unset where the server's secrets were not read, and for a call that release 0.1.0 stored.
    std::optional<Fingerprint> settings;
};

/// Without its settings.
Target targetOf(const Server &server);
/// `prepared` has its secrets read and its references expanded.
Target targetOf(const Server &prepared, const Profile &profile);

/// One saved server, whatever has been edited; or two that differ in nothing that is known of them.
bool isSameServer(const Target &one, const Target &other);
/// The names of the settings that one lacks or has another value for. Empty where either's are unknown.
QStringList differingSettings(const Target &one, const Target &other);

} // namespace mcpdesk::store

#include "app/store/ProtocolMemory.h"

#include "app/json/Value.h"

#include <QCryptographicHash>
#include <QDir>
#include <QFile>

namespace mcpdesk::store {
namespace {

constexpr auto protocolFolder = "protocols";

QString protocolFile(const Profile &profile, const Server &server)
{
    const QByteArray hash = QCryptographicHash::hash(server.shownAddress().toUtf8(), QCryptographicHash::Sha256);
    return profile.file(protocolFolder) + u'/' + QString::fromLatin1(hash.first(12).toHex());
}

} // namespace

KnownProtocol recallProtocol(const Profile &profile, const Server &server)
{
    QFile file(protocolFile(profile, server));
    if (!file.open(QIODevice::ReadOnly))
        return {};
    const json::Value known = json::parse(file.readAll()).value_or(json::Value());
    return {known["version"].toString(), transportNamed(known["transport"].toString()).value_or(Server::Transport{})};
}

void rememberProtocol(const Profile &profile, const Server &server, const KnownProtocol &protocol)
{
    if (recallProtocol(profile, server) == protocol)
        return;
    // Losing a hint costs one request, so it is not worth a wait for the disk.
    QDir().mkdir(profile.file(protocolFolder), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    QFile file(protocolFile(profile, server));
    if (file.open(QIODevice::WriteOnly, QFile::ReadOwner | QFile::WriteOwner))
        file.write(json::print(
            json::Value::object({{"version", protocol.version}, {"transport", keyword(protocol.transport)}})));
}

} // namespace mcpdesk::store

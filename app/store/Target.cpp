#include "app/store/Target.h"

#include "app/secrets/DigestKey.h"
#include "app/store/Profile.h"
#include "app/store/Server.h"

#include <QMessageAuthenticationCode>

namespace mcpdesk::store {
namespace {

/// Enough to notice a change, and too few to single out one password among many guesses.
constexpr qsizetype fingerprintDigits = 6;

QMap<QString, QString> decidingSettings(const Server &server)
{
    QMap<QString, QString> values;
    for (const Setting &header : server.headers)
        values["header " + header.name.toLower()] += header.value + u'\n';
    for (const Setting &variable : server.environment)
        values["variable " + variable.name] = variable.value + u'\n';
    values["address"] = server.address() == server.shownAddress() ? QString() : server.address();
    values["working folder"] = server.workingFolder;
    values["client"] = server.oauth.clientId;
    values["certificate"] = server.route.clientCertificateFile;
    values.removeIf([](const QMap<QString, QString>::iterator &value) { return value->isEmpty(); });
    return values;
}

} // namespace

Target targetOf(const Server &server)
{
    return {.id = server.id, .label = server.label(), .address = server.shownAddress(), .account = server.account};
}

Target targetOf(const Server &prepared, const Profile &profile)
{
    Target target = targetOf(prepared);
    Fingerprint settings = decidingSettings(prepared);
    const Result<QByteArray> key = settings.isEmpty() ? QByteArray() : secrets::digestKey(profile.folder());
    if (!key)
        return target;
    for (QString &value : settings) {
        const QByteArray digest = QMessageAuthenticationCode::hash(value.toUtf8(), *key, QCryptographicHash::Sha256);
        value = QString::fromLatin1(digest.toHex().left(fingerprintDigits));
    }
    target.settings = settings;
    return target;
}

bool isSameServer(const Target &one, const Target &other)
{
    if (one.account != other.account)
        return false;
    if (!one.id.isEmpty() && one.id == other.id)
        return true;
    const bool areTwoSaved = !one.id.isEmpty() && !other.id.isEmpty();
    return one.address == other.address &&
           (one.settings && other.settings ? one.settings == other.settings : !areTwoSaved);
}

QStringList differingSettings(const Target &one, const Target &other)
{
    if (!one.settings || !other.settings)
        return {};
    QStringList names = one.settings->keys() + other.settings->keys();
    names.removeDuplicates();
    names.removeIf([&](const QString &name) { return one.settings->value(name) == other.settings->value(name); });
    return names;
}

} // namespace mcpdesk::store

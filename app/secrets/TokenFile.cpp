#include "app/secrets/TokenFile.h"

#include "app/json/Value.h"
#include "app/secrets/PrivateFile.h"

#include <QDir>
#include <QFileInfo>

namespace mcpdesk::secrets::tokenfile {
namespace {

constexpr int lockWaitMs = 30'000;

tl::unexpected<Error> unusable(const QString &path, const QString &why)
{
    return fail(Error::Kind::SignIn, Step::Keychain, Tr::tr("The token file %1 cannot be used: %2.").arg(path, why),
                Tr::tr("Repair it, or point MCPDESK_TOKEN_FILE at another file."));
}

Result<json::Value> load(const QString &path)
{
    const QFileInfo info(path);
    if (!info.exists() || (info.isFile() && info.size() == 0))
        return json::Value::object();
#ifndef Q_OS_WIN
    if (info.permissions() & (QFile::ReadGroup | QFile::WriteGroup | QFile::ReadOther | QFile::WriteOther))
        return unusable(path, Tr::tr("others have access to it, and its mode must be 0600"));
#endif
    const Result<json::Value> entries = json::parseFile(path);
    if (!entries || !entries->isObject())
        return unusable(path, Tr::tr("it is unreadable or holds something else"));
    return *entries;
}

} // namespace

Result<QHash<QString, QByteArray>> read(const QString &path)
{
    return load(path).map([](const json::Value &entries) {
        QHash<QString, QByteArray> values;
        for (const json::Member &entry : entries.members()) {
            if (entry.value.isString())
                values.insert(entry.name(), entry.value.toUtf8());
        }
        return values;
    });
}

Result<> store(const QString &path, const QMap<QString, std::optional<QByteArray>> &changes)
{
    QDir().mkpath(QFileInfo(path).absolutePath());
    FileLock lock(path);
    if (!lock.tryLock(lockWaitMs))
        return unusable(path, Tr::tr("its folder is full or not writable, or another program holds its lock"));
    const Result<json::Value> entries = load(path);
    if (!entries)
        return fail(entries.error());
    std::vector<json::Member> kept;
    for (const json::Member &entry : entries->members()) {
        if (!changes.contains(entry.name()))
            kept.push_back(entry);
    }
    for (const auto &[key, value] : changes.asKeyValueRange()) {
        if (value)
            kept.push_back({key, QString::fromUtf8(*value)});
    }
    const QByteArray text = json::print(json::Value::object(std::move(kept)), json::Layout::Indented);
    if (const auto written = replacePrivateFile(path, text); !written)
        return unusable(path, written.error());
    return {};
}

} // namespace mcpdesk::secrets::tokenfile

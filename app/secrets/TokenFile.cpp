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

Result<std::optional<QByteArray>> read(const QString &path, const QString &key)
{
    return load(path).map([&key](const json::Value &entries) {
        return entries[key].isString() ? std::optional(entries[key].toUtf8()) : std::nullopt;
    });
}

Result<> store(const QString &path, const QString &key, const std::optional<QByteArray> &value)
{
    QDir().mkpath(QFileInfo(path).absolutePath());
    FileLock lock(path);
    if (!lock.tryLock(lockWaitMs))
        return unusable(path, Tr::tr("its folder is full or not writable, or another program holds its lock"));
    Result<json::Value> entries = load(path);
    if (!entries)
        return fail(entries.error());
    entries->set(key, value ? json::Value(QString::fromUtf8(*value)) : json::Value());

    if (const auto written = replacePrivateFile(path, json::print(*entries, json::Layout::Indented)); !written)
        return unusable(path, written.error());
    return {};
}

} // namespace mcpdesk::secrets::tokenfile

#include "app/secrets/DigestKey.h"

#include "app/secrets/PrivateFile.h"

#include <QFile>
#include <QRandomGenerator>
#include <array>

namespace mcpdesk::secrets {
namespace {

constexpr qsizetype digestKeyBytes = 32;
constexpr int digestKeyWaitMs = 10'000;

QByteArray readDigestKey(const QString &path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.read(digestKeyBytes) : QByteArray();
}

} // namespace

Result<QByteArray> digestKey(const QString &folder)
{
    const QString path = folder + "/digest.key";
    if (QByteArray key = readDigestKey(path); key.size() == digestKeyBytes)
        return key;
    const auto unwritable = [&path](const QString &why) {
        return fail(Error::Kind::Refused, Step::Storage, Tr::tr("%1 cannot be written: %2.").arg(path, why),
                    Tr::tr("Free some space or repair the folder's permissions, then try again."));
    };
    FileLock lock(path);
    if (!lock.tryLock(digestKeyWaitMs))
        return unwritable(Tr::tr("its folder is full or not writable"));
    // Another process may have made it meanwhile.
    if (QByteArray key = readDigestKey(path); key.size() == digestKeyBytes)
        return key;
    std::array<quint32, digestKeyBytes / sizeof(quint32)> words{};
    QRandomGenerator::system()->generate(words.begin(), words.end());
    QByteArray key = QByteArrayView(reinterpret_cast<const char *>(words.data()), digestKeyBytes).toByteArray();
    if (const auto written = replacePrivateFile(path, key); !written)
        return unwritable(written.error());
    return key;
}

} // namespace mcpdesk::secrets

#include "app/store/Profile.h"

#include "app/secrets/PrivateFile.h"

#include <QCryptographicHash>
#include <QDir>
#include <QStandardPaths>

namespace mcpdesk::store {

Profile Profile::standard()
{
    const QString chosen = qEnvironmentVariable("MCPDESK_HOME");
    if (!chosen.isEmpty())
        return Profile(chosen);
    return Profile(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/mcpdesk");
}

Profile::Profile(const QString &folder) : m_folder(QFileInfo(folder).canonicalFilePath())
{
    if (!m_folder.isEmpty())
        return;
    const QFileInfo wanted(QDir::cleanPath(QFileInfo(folder).absoluteFilePath()));
    QDir().mkpath(wanted.path());
    QDir().mkdir(wanted.filePath(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    m_folder = wanted.exists() ? wanted.canonicalFilePath() : wanted.filePath();
}

QString Profile::id() const
{
    return QString::fromLatin1(
        QCryptographicHash::hash(m_folder.toUtf8(), QCryptographicHash::Sha256).first(8).toHex());
}

QString Profile::file(const QString &name) const
{
    return m_folder + u'/' + name;
}

Result<> Profile::write(const QString &name, const QByteArray &bytes) const
{
    const auto written = secrets::replacePrivateFile(file(name), bytes);
    if (written)
        return {};
    return fail(Error::Kind::Refused, Step::Storage,
                Tr::tr("%1 could not be written: %2.").arg(file(name), written.error()),
                Tr::tr("Check the folder's permissions and the free space on its disk."));
}

} // namespace mcpdesk::store

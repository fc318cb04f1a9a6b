#include "app/support/Files.h"

#include <QSaveFile>

namespace mcpdesk::support {

Result<> saveFile(const QString &path, const QByteArray &bytes)
{
    QSaveFile file(path);
    if (file.open(QIODevice::WriteOnly) && file.setPermissions(QSaveFile::ReadOwner | QSaveFile::WriteOwner) &&
        file.write(bytes) == bytes.size() && file.commit())
        return {};
    return fail(Error::Kind::Usage, Step::Storage, Tr::tr("%1 cannot be written: %2.").arg(path, file.errorString()),
                Tr::tr("Choose another place."));
}

Result<> saveJson(const QString &path, const json::Value &value)
{
    return saveFile(path, json::print(value, json::Layout::Indented) + '\n');
}

tl::unexpected<Error> wrongFile(const QString &path, const QString &problem, const QString &advice)
{
    return fail(Error::Kind::Usage, Step::Input, path + ": " + problem, advice);
}

} // namespace mcpdesk::support

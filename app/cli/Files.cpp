#include "app/cli/Files.h"

#include "app/cli/Options.h"
#include "app/cli/Output.h"

#include <QFile>
#include <QSaveFile>

namespace mcpdesk::cli {

Result<json::Value> readObject(const QString &path)
{
    if (path.isEmpty())
        return {};
    if (path.trimmed().startsWith(u'{') && !QFile::exists(path)) {
        return wrongUsage(Tr::tr("--args takes a file, not JSON text."),
                          Tr::tr("Pipe the text to \"--args -\", or write fields as path:=json."));
    }
    Result<json::Value> value = json::parseFile(path);
    if (value && !value->isObject()) {
        return fail(Error::Kind::Refused, Step::Input,
                    Tr::tr("Arguments are a JSON object, but %1 holds: %2.").arg(path, json::typeName(value->type())),
                    Tr::tr("Write them like {\"name\": \"value\"}."));
    }
    return value;
}

Result<> writeFile(const QString &path, const QByteArray &bytes)
{
    QSaveFile file(path);
    file.setDirectWriteFallback(true);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size() || !file.flush() || !file.commit()) {
        return wrongUsage(Tr::tr("%1 could not be written: %2.").arg(path, file.errorString()),
                          Tr::tr("Check the folder's permissions and the free space on its disk."));
    }
    printNote(Tr::tr("Wrote %1 to %2.").arg(shownSize(bytes.size()), path));
    return {};
}

} // namespace mcpdesk::cli

#include "app/reports/Files.h"

#include "app/secrets/PrivateFile.h"

namespace mcpdesk::reports {

Result<> saveFile(const QString &path, const QByteArray &bytes)
{
    const auto written = secrets::replacePrivateFile(path, bytes);
    if (written)
        return {};
    return fail(Error::Kind::Usage, Step::Storage, Tr::tr("%1 cannot be written: %2.").arg(path, written.error()),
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

} // namespace mcpdesk::reports

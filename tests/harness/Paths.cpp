#include "tests/harness/Paths.h"

#include <QCoreApplication>

namespace mcpdesk::test {

QString sourcePath(const QString &relative)
{
    return MCPDESK_SOURCE_DIR "/" + relative;
}

QString programPath(const QString &name)
{
    return QCoreApplication::applicationDirPath() + u'/' + name;
}

QString npmProgramPath(const QString &name)
{
    return sourcePath("tests/node_modules/.bin/" + name);
}

} // namespace mcpdesk::test

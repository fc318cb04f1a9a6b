#include "tests/harness/Test.h"

#include <QMap>
#include <memory>

namespace mcpdesk::test {
namespace {

constexpr int skippedExitCode = 77;
bool skipped = false;

QMap<QString, QObject *(*)()> &registry()
{
    static QMap<QString, QObject *(*)()> classes;
    return classes;
}

} // namespace

bool add(const char *name, QObject *(*create)())
{
    registry().insert(name, create);
    return true;
}

int run(QStringList arguments)
{
    const auto create = registry().value(arguments.value(1));
    if (!create) {
        qCritical("Name one of: %s", qPrintable(registry().keys().join(u' ')));
        return 2;
    }
    if (!qEnvironmentVariableIsSet("MCPDESK_TEST_ISOLATED")) {
        qCritical("Run this through ctest or tests/harness/isolated, which keep it from your keychain and settings.");
        return 2;
    }
    arguments.removeAt(1);
    const std::unique_ptr<QObject> test(create());
    if (QTest::qExec(test.get(), arguments) != 0)
        return 1;
    return skipped ? skippedExitCode : 0;
}

void reportSkipped()
{
    skipped = true;
}

json::Value parsed(const QByteArray &text)
{
    const Result<json::Value> value = json::parse(text);
    if (!value)
        qFatal("%s\n%s", qPrintable(value.error().cause), text.left(2000).constData());
    return *value;
}

} // namespace mcpdesk::test

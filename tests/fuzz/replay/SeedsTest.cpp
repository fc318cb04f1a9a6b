#include "tests/fuzz/targets/Mutation.h"
#include "tests/fuzz/targets/Target.h"
#include "tests/harness/Paths.h"
#include "tests/harness/Test.h"

#include <QDir>

using namespace mcpdesk;

/// A property that does not hold ends the program, under the name of its seed.
class SeedsTest : public QObject {
    Q_OBJECT

private slots:
    void everyPropertyHolds_data();
    void everyPropertyHolds();
};

void SeedsTest::everyPropertyHolds_data()
{
    QTest::addColumn<QString>("path");
    const QDir seeds(test::sourcePath("tests/fuzz/seeds"));
    for (const QString &target : seeds.entryList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        for (const QFileInfo &seed : QDir(seeds.filePath(target)).entryInfoList(QDir::Files))
            QTest::newRow(qPrintable(seeds.relativeFilePath(seed.filePath()))) << seed.filePath();
    }
}

void SeedsTest::everyPropertyHolds()
{
    const QMap<QString, fuzz::Target> targets{
        {"bundle", fuzz::bundleTarget}, {"challenge", fuzz::challengeTarget}, {"json", fuzz::jsonTarget},
        {"path", fuzz::pathTarget},     {"schema", fuzz::schemaTarget},       {"settings", fuzz::settingsTarget},
        {"sse", fuzz::sseTarget},       {"stdio", fuzz::stdioTarget},         {"template", fuzz::templateTarget},
        {"dotenv", fuzz::dotenvTarget}, {"secrets", fuzz::secretsTarget}};
    QFETCH(QString, path);
    const fuzz::Target target = targets.value(QFileInfo(path).dir().dirName());
    QVERIFY(target.run);
    QFile file(path);
    QVERIFY(file.open(QIODevice::ReadOnly));
    const QByteArray seed = file.readAll();
    target.run(seed);

    constexpr unsigned neighbours = 5;
    for (unsigned round = 0; target.takesJson && round < neighbours; ++round)
        target.run(fuzz::mutateJson(seed, seed, round, [](const QByteArray &text) { return text + '0'; }));
}

MCPDESK_TEST(SeedsTest)
#include "SeedsTest.moc"

#include "app/schema/Schema.h"
#include "tests/harness/Paths.h"
#include "tests/harness/Test.h"

#include <QDirIterator>

using namespace mcpdesk;

/// The JSON Schema organisation's tests, from the folder that JSON_SCHEMA_TEST_SUITE names.
class OfficialSuiteTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void passes_data();
    void passes();

private:
    void preload(const QString &folder, const QString &baseUri);
    void runGroup(const json::Value &group, const QString &dialect);

    QDir m_suite;
    schema::Schema::Documents m_documents;
    int m_passed = 0;
    QStringList m_failed;
};

/// Without `baseUri`, each document is known by its own `$id`.
void OfficialSuiteTest::preload(const QString &folder, const QString &baseUri)
{
    for (QDirIterator files(folder, {"*.json"}, QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        const json::Value document = json::parseFile(files.next()).value();
        m_documents.insert(baseUri.isEmpty() ? document["$id"].toString().remove(u'#')
                                             : QString(baseUri + QDir(folder).relativeFilePath(files.filePath())),
                           document);
    }
}

void OfficialSuiteTest::initTestCase()
{
    const QString folder = qEnvironmentVariable("JSON_SCHEMA_TEST_SUITE");
    if (folder.isEmpty() || !QDir(folder).exists()) {
        test::reportSkipped();
        QSKIP("Set JSON_SCHEMA_TEST_SUITE to a copy of the official JSON Schema test suite.");
    }
    m_suite.setPath(folder);
    preload(m_suite.filePath("remotes"), "http://localhost:1234/");
    preload(test::sourcePath("tests/node_modules/ajv/dist/refs"), {});
}

void OfficialSuiteTest::passes_data()
{
    QTest::addColumn<QString>("folder");
    QTest::addColumn<QString>("dialect");
    QTest::addColumn<int>("atLeast");
    const QString draft2020 = "https://json-schema.org/draft/2020-12/schema";
    const QString draft7 = "http://json-schema.org/draft-07/schema#";
    QTest::newRow("2020-12") << "draft2020-12" << draft2020 << 1299;
    QTest::newRow("draft-07") << "draft7" << draft7 << 927;
    QTest::newRow("2020-12, optional") << "draft2020-12/optional" << draft2020 << 1;
    QTest::newRow("draft-07, optional") << "draft7/optional" << draft7 << 1;
}

void OfficialSuiteTest::runGroup(const json::Value &group, const QString &dialect)
{
    json::Value source = group["schema"];
    if (source.isObject() && !source["$schema"].exists())
        source.set("$schema", dialect);
    const schema::Schema schema(source, m_documents);
    for (const json::Value &one : group["tests"].items()) {
        const schema::Report report = schema.validate(one["data"]);
        // A value that passes only because a part went unchecked does not count.
        if (report.isValid() == one["valid"].isTrue() && report.unchecked.empty())
            ++m_passed;
        else
            m_failed += group["description"].toString() + ": " + one["description"].toString();
    }
}

void OfficialSuiteTest::passes()
{
    QFETCH(QString, folder);
    QFETCH(QString, dialect);
    QFETCH(int, atLeast);
    m_passed = 0;
    m_failed.clear();
    for (const QFileInfo &file : QDir(m_suite.filePath("tests/" + folder)).entryInfoList({"*.json"})) {
        // These optional files have formats and encodings refuse values, which here they never do.
        if (folder.endsWith("optional") && QStringList{"format-assertion", "content"}.contains(file.baseName()))
            continue;
        const json::Value groups = json::parseFile(file.filePath()).value();
        for (const json::Value &group : groups.items())
            runGroup(group, dialect);
    }
    qInfo("%d passed", m_passed);
    QVERIFY2(m_failed.isEmpty(), qPrintable(m_failed.join(u'\n')));
    QVERIFY(m_passed >= atLeast);
}

MCPDESK_TEST(OfficialSuiteTest)
#include "OfficialSuiteTest.moc"

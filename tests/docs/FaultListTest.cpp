#include "app/net/ToleratedFaults.h"
#include "tests/harness/Paths.h"
#include "tests/harness/Test.h"

using namespace mcpdesk;

class FaultListTest : public QObject {
    Q_OBJECT

private slots:
    void followsTheEnum();
    void isWhatTheManualLists();
};

void FaultListTest::followsTheEnum()
{
    for (qsizetype index = 0; index < net::toleratedFaults().size(); ++index)
        QCOMPARE(static_cast<qsizetype>(net::toleratedFaults().at(index).fault), index);
}

void FaultListTest::isWhatTheManualLists()
{
    QStringList expected;
    for (const net::FaultEntry &entry : net::toleratedFaults())
        expected += QString("| `%1` | %2 | %3 |").arg(entry.id, entry.what, entry.remedy);
    QFile page(test::sourcePath("docs/compatibility.md"));
    QVERIFY(page.open(QIODevice::ReadOnly));
    const QStringList rows =
        QString::fromUtf8(page.readAll()).split(u'\n').filter(QRegularExpression(R"(^\| `[\w-]+` )"));
    QVERIFY2(rows == expected, qPrintable("The rows should be:\n" + expected.join(u'\n')));
}

MCPDESK_TEST(FaultListTest)
#include "FaultListTest.moc"

#include "tests/docs/Manual.h"
#include "tests/harness/Test.h"

using namespace mcpdesk::test;

class LinksTest : public QObject {
    Q_OBJECT

private slots:
    void everyLinkLeadsSomewhere();
    void theReadmeListsEveryPage();
};

namespace {

QStringList linksOf(const QString &path)
{
    return Page(path).inProse(R"(\]\(((?!https?:)[^)]+)\))");
}

/// As GitHub makes them from the headings.
QStringList anchorsOf(const QString &path)
{
    QStringList anchors;
    for (const QString &heading : Page(path).inProse("^#+ (.*)"))
        anchors.append(heading.toLower().remove(QRegularExpression(R"([^\w -])")).replace(u' ', u'-'));
    return anchors;
}

} // namespace

void LinksTest::everyLinkLeadsSomewhere()
{
    QStringList broken;
    for (const QString &path : Page::all()) {
        for (const QString &link : linksOf(path)) {
            const QString file = link.section(u'#', 0, 0);
            const QString anchor = link.section(u'#', 1);
            const QString target = file.isEmpty() ? path : QFileInfo(path).path() + u'/' + file;
            if (!QFile::exists(sourcePath(target)) || (!anchor.isEmpty() && !anchorsOf(target).contains(anchor)))
                broken.append(path + ": " + link);
        }
    }
    QVERIFY2(broken.isEmpty(), qPrintable(broken.join(u'\n')));
}

void LinksTest::theReadmeListsEveryPage()
{
    const QStringList links = linksOf("README.md") << "README.md";
    for (const QString &path : Page::all())
        QVERIFY2(links.contains(path), qPrintable(path));
}

MCPDESK_TEST(LinksTest)
#include "LinksTest.moc"

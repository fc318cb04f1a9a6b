#include "ui/shell/Translation.h"
#include "tests/ui/shell/Walk.h"

#include <QLibraryInfo>
#include <QTranslator>
#include <QXmlStreamReader>
#include <QXmlStreamWriter>

using namespace mcpdesk;
using namespace test::driving;

class TranslationTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void lupdateFindsEveryText();
    void countsUsePluralForms();
    void nothingIsLoadedWithoutAFile();
    void aPseudoTranslationReachesEveryPage();

private:
    struct Message {
        QString context;
        QString source;
        bool plural = false;
        QStringList files;
    };

    void writePseudoTranslation(const QString &path) const;

    QTemporaryDir m_folder;
    QList<Message> m_messages;
};

namespace {

int runLinguistTool(const QString &name, const QStringList &arguments)
{
    return QProcess::execute(QLibraryInfo::path(QLibraryInfo::BinariesPath) + '/' + name,
                             QStringList{"-silent"} + arguments);
}

/// Marked, and a fifth longer, as most languages are.
QString pseudoText(const QString &source)
{
    return u'«' + source + QString(source.size() / 5, u'·') + u'»';
}

/// The words of all visible buttons, tabs, labels and empty fields, and of every menu.
QStringList wordsOnScreen(const QWidget &window)
{
    QStringList words = labelsOf(window).split('\n');
    for (const QWidget *widget : window.findChildren<QWidget *>()) {
        if (!widget->isVisible())
            continue;
        words += widget->property("placeholderText").toString();
        if (const auto *button = qobject_cast<const QAbstractButton *>(widget))
            words += button->text();
        if (const auto *tabs = qobject_cast<const QTabBar *>(widget))
            words += tabsOf(*tabs);
    }
    for (const QAction *action : window.findChildren<QAction *>())
        words += action->text();
    return words;
}

} // namespace

void TranslationTest::initTestCase()
{
    QFile file(m_folder.filePath("all.ts"));
    QCOMPARE(runLinguistTool("lupdate", {"-I", test::sourcePath(""), test::sourcePath("app"), test::sourcePath("ui"),
                                         "-ts", file.fileName()}),
             0);
    QVERIFY(file.open(QIODevice::ReadOnly));
    QString context;
    for (QXmlStreamReader xml(&file); !xml.atEnd();) {
        if (xml.readNext() != QXmlStreamReader::StartElement)
            continue;
        if (xml.name() == u"name")
            context = xml.readElementText();
        else if (xml.name() == u"message")
            m_messages.append(Message{.context = context, .plural = xml.attributes().hasAttribute("numerus")});
        else if (xml.name() == u"location")
            m_messages.last().files +=
                QFileInfo(m_folder.filePath(xml.attributes().value("filename").toString())).canonicalFilePath();
        else if (xml.name() == u"source")
            m_messages.last().source = xml.readElementText();
    }
}

void TranslationTest::lupdateFindsEveryText()
{
    QHash<QString, qsizetype> found;
    for (const Message &message : std::as_const(m_messages)) {
        for (const QString &file : message.files)
            ++found[file];
    }
    for (const char *folder : {"app", "ui"}) {
        for (QDirIterator files(test::sourcePath(folder), {"*.cpp", "*.h"}, QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            QFile file(QFileInfo(files.next()).canonicalFilePath());
            QVERIFY(file.open(QIODevice::ReadOnly));
            const QByteArray code = file.readAll();
            // lupdate notes a text once for each line, and a file with marked texts passes them to tr() in a variable.
            const auto lines = std::ranges::count_if(code.split('\n'),
                                                     [](const QByteArray &line) { return line.contains("Tr::tr("); });
            QVERIFY2(found.value(file.fileName()) >= lines || code.contains("QT_TRANSLATE_NOOP"),
                     qPrintable(file.fileName()));
        }
    }
}

void TranslationTest::countsUsePluralForms()
{
    const QRegularExpression number("%L?n");
    const QRegularExpression counted(
        "%L?\\d (more |unknown "
        ")?(assistants|calls|changes|characters|differences|items|rows|values|scopes|tools|writes)\\b");
    for (const Message &message : std::as_const(m_messages)) {
        QVERIFY2(message.plural || !message.source.contains(number), qPrintable(message.source));
        if (message.files.first().contains("/ui/") && !message.plural)
            QVERIFY2(!message.source.contains(counted), qPrintable(message.source));
    }
}

void TranslationTest::nothingIsLoadedWithoutAFile()
{
    QLocale::setDefault(QLocale("de_DE"));
    ui::installTranslation(store::Profile(m_folder.path()));
    QVERIFY(!qApp->findChild<QTranslator *>());
}

void TranslationTest::writePseudoTranslation(const QString &path) const
{
    QFile file(path);
    QVERIFY(file.open(QIODevice::WriteOnly));
    QXmlStreamWriter xml(&file);
    xml.writeStartElement("TS");
    xml.writeAttribute("language", "de");
    for (const Message &message : m_messages) {
        xml.writeStartElement("context");
        xml.writeTextElement("name", message.context);
        xml.writeStartElement("message");
        if (message.plural)
            xml.writeAttribute("numerus", "yes");
        xml.writeTextElement("source", message.source);
        xml.writeStartElement("translation");
        if (message.plural) {
            xml.writeTextElement("numerusform", pseudoText(message.source) + u'¹');
            xml.writeTextElement("numerusform", pseudoText(message.source));
        } else {
            xml.writeCharacters(pseudoText(message.source));
        }
        for (int open = 0; open < 3; ++open)
            xml.writeEndElement();
    }
    xml.writeEndDocument();
}

void TranslationTest::aPseudoTranslationReachesEveryPage()
{
    QVERIFY(QDir(m_folder.path()).mkdir("translations"));
    const QString source = m_folder.filePath("translations/mcpdesk_de.ts");
    writePseudoTranslation(source);
    QCOMPARE(runLinguistTool("lrelease", {source}), 0);
    QLocale::setDefault(QLocale("de_DE"));
    ui::installTranslation(store::Profile(m_folder.path()));
    QCOMPARE(Tr::tr("%n scopes", nullptr, 1), "«1 scopes·»¹");

    for (const Message &message : std::as_const(m_messages))
        QVERIFY2(Tr::tr(message.source.toUtf8(), nullptr, message.plural ? 2 : -1).startsWith(u'«'),
                 qPrintable(message.source));

    const test::ServerProcess notes = test::notesServer();
    test::Desktop desktop;
    ui::MainWindow &window = desktop.window();
    window.openServer({.name = "n", .url = notes.url()});
    EVENTUALLY(window.windowTitle().startsWith("«n (6 tools)"));
    QStringList english;
    test::walkEveryPage(desktop, [&](const QString &name) {
        snapshot(window, "pseudo-" + name);
        english += wordsOnScreen(window);
    });
    // What is left is the server's, an address, a key, a figure or a name.
    const QRegularExpression untranslatable(
        "«|»|^\\W*$|^[\\w.]+://|^/|^Ctrl\\+|^Alt\\+|^F\\d|^(Enter|Esc|Down)$|^[\\d.]+$|^MCP Desk |^Streamable "
        "HTTP|^n$|^notes 1|^[a-z]+_notes?|^cursor|^string");
    english.removeIf([&](const QString &words) { return words.contains(untranslatable); });
    // Where Qt's own translation is installed, the keys have German names.
    const QString control = QKeySequence(Qt::CTRL | Qt::Key_A).toString(QKeySequence::NativeText).chopped(1);
    const QString down = QKeySequence(Qt::Key_Down).toString(QKeySequence::NativeText);
    english.removeIf([&](const QString &words) { return words.startsWith(control) || words == down; });
    english.removeDuplicates();
    QVERIFY2(english.isEmpty(), qPrintable(english.join('\n')));
}

MCPDESK_TEST(TranslationTest)
#include "TranslationTest.moc"

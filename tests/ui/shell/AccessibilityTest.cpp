#include "tests/ui/shell/Contrast.h"
#include "tests/ui/shell/Walk.h"
#include "ui/shell/Palette.h"

#include <QMenu>
#include <QMenuBar>
#include <QPushButton>

using namespace mcpdesk;
using namespace test::driving;

class AccessibilityTest : public QObject {
    Q_OBJECT

private slots:
    void everyPageIsSoundAndLegible_data();
    void everyPageIsSoundAndLegible();
    void theAuditFindsFaults();
    void tabFollowsTheLayout();
    void theFocusStaysWhereTheWorkIs();
    void textHasEnoughContrast();
    void themeFollowsTheDesktop();
    void everyIconDraws();
};

namespace {

void verifyContrast(const QColor &text, const QColor &ground)
{
    QVERIFY2(test::contrastOf(text, ground) >= test::leastContrast, qPrintable(text.name() + " on " + ground.name()));
}

} // namespace

void AccessibilityTest::everyPageIsSoundAndLegible_data()
{
    QTest::addColumn<QString>("service");
    for (const char *service : {"paperclip", "deputise"})
        QTest::newRow(service) << service;
}

void AccessibilityTest::everyPageIsSoundAndLegible()
{
    QFETCH(const QString, service);
    QTest::failOnWarning(QRegularExpression("no icon named"));
    const auto sandbox = test::ServerProcess::sandbox({service, "--auto-approve"});
    test::Desktop desktop;
    ui::MainWindow &window = desktop.window();
    QMap<QString, std::pair<double, QString>> pairs;
    const auto inspect = [&](QWidget &top, const QString &name) {
        snapshot(*top.window(), service + '-' + name);
        for (const ui::Appearance appearance : {ui::Appearance::Dark, ui::Appearance::Light}) {
            ui::applyTheme(appearance);
            QCoreApplication::processEvents();
            pairs.insert(test::paintedPairs(top));
        }
    };
    desktop.connectTo(sandbox.url().toString());
    test::runTool(desktop);
    inspect(window, "result");
    for (const QString &tool : columnOf(awaited<QAbstractItemView>(window, "Tools"), 0)) {
        desktop.pickTool(tool);
        EVENTUALLY_EQUAL(test::audit::faultsOf(window).join('\n'), QString());
    }
    for (const char *view : {"JSON", "Schema", "Definition", "Form"}) {
        chooseTab(window, view);
        inspect(window, view);
    }
    for (QAction *title : window.findChild<QMenuBar *>()->actions()) {
        title->menu()->popup({});
        inspect(*title->menu(), "menu-" + title->text().remove('&'));
        title->menu()->close();
    }
    test::walkEveryPage(desktop, [&](const QString &name) {
        QWidget *palette = visible<ui::Palette>(window);
        inspect(palette ? *palette : window, name);
    });

    // So the recorder has seen labels, delegates and both themes.
    QVERIFY2(pairs.size() > 30, qPrintable(pairs.keys().join(", ")));
    for (const auto &[colors, seen] : pairs.asKeyValueRange())
        QVERIFY2(seen.first >= test::leastContrast, qPrintable(colors + ": " + seen.second));
}

void AccessibilityTest::theAuditFindsFaults()
{
    ui::applyTheme(ui::Appearance::Light);
    QDialog dialog;
    dialog.resize(300, 200);
    (new QLineEdit(&dialog))->move(0, 100);
    (new QPushButton("Earlier on screen, and too long", &dialog))->setGeometry(0, 0, 60, 28);
    auto *pale = new ui::Label("Pale words", ui::Font::Body, ui::Color::Border);
    pale->setParent(&dialog);
    pale->move(150, 50);
    dialog.show();
    const QString faults = test::audit::faultsOf(dialog).join('\n');
    for (const char *fault : {"no accessible name", "clipped: \"Earlier", "Tab goes back"})
        QVERIFY2(faults.contains(fault), qPrintable(faults));
    const auto pair = test::paintedPairs(dialog).value(color(ui::Color::Border).name() + " on #ffffff");
    QVERIFY(pair.second == u"Pale words" && pair.first < test::leastContrast);
}

void AccessibilityTest::tabFollowsTheLayout()
{
    test::Desktop desktop;
    desktop.connectTo(test::notesCommand());
    desktop.pickTool("add_note");
    QWidget &first = awaited(desktop.window(), "Servers");
    first.setFocus();
    const QStringList expected{"Pages",  "Filter tools", "Tools",     "Arguments", "title",
                               "copies", "passphrase",   "requestId", "Run",       "Dock"};
    QStringList visited;
    for (int presses = 0; presses < 200 && (presses == 0 || !first.hasFocus()); ++presses) {
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
        const QWidget *focused = QApplication::focusWidget();
        QStringList names{focused->objectName(), focused->accessibleName(), focused->property("text").toString()};
        names.removeIf([&](const QString &name) { return !expected.contains(name); });
        visited += names.mid(0, 1);
    }
    QCOMPARE(visited, expected);
    QVERIFY(first.hasFocus());
}

void AccessibilityTest::theFocusStaysWhereTheWorkIs()
{
    test::Desktop desktop;
    QWidget &window = desktop.window();
    desktop.connectTo(test::notesCommand());
    desktop.pickTool("add_note");
    desktop.field("copies").setFocus();
    desktop.choose("Search everything…");
    desktop.type("Search servers, tools and actions", "get_note");
    QTest::keyClick(window.focusWidget(), Qt::Key_Return);
    EVENTUALLY_EQUAL(window.focusWidget(), &desktop.field("noteId"));

    desktop.window().showPage("diagnose/doctor");
    auto &run = awaited<QAbstractButton>(window, "Run the doctor");
    run.setFocus();
    QTest::keyClick(&run, Qt::Key_Space);
    QVERIFY(!run.isEnabled() && window.focusWidget()->isAncestorOf(&run));
    EVENTUALLY(run.isEnabled());
    QCOMPARE(window.focusWidget(), &run);
}

void AccessibilityTest::textHasEnoughContrast()
{
    using ui::Color;
    for (const ui::Appearance appearance : {ui::Appearance::Light, ui::Appearance::Dark}) {
        ui::applyTheme(appearance);
        for (int text = static_cast<int>(Color::Text); text <= static_cast<int>(Color::JsonLiteral); ++text) {
            for (const Color ground : {Color::Canvas, Color::Surface, Color::Sunken, Color::Hover, Color::Selected})
                verifyContrast(color(static_cast<Color>(text)), color(ground));
        }
        for (const ui::Tone tone :
             {ui::Tone::Neutral, ui::Tone::Accent, ui::Tone::Success, ui::Tone::Warning, ui::Tone::Danger}) {
            verifyContrast(color(ink(tone)), wash(tone));
            for (const Color text : {Color::Text, Color::Muted, Color::Accent})
                verifyContrast(color(text), wash(tone));
        }
        // An open menu's title, and the chosen segment.
        verifyContrast(color(Color::Text), color(Color::Border));
        verifyContrast(color(Color::Text), color(Color::ControlBorder));
        verifyContrast(color(Color::OnFill), color(Color::AccentFill));
        verifyContrast(color(Color::OnFill), color(Color::DangerFill));
    }
}

void AccessibilityTest::themeFollowsTheDesktop()
{
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    QSKIP("Qt itself reports the desktop's theme.");
#endif
    ui::applyTheme(ui::Appearance::System);
    for (const bool dark : {true, false}) {
        QCOMPARE(QProcess::execute("gdbus",
                                   {"emit", "--session", "--object-path", "/org/freedesktop/portal/desktop", "--signal",
                                    "org.freedesktop.portal.Settings.SettingChanged", "org.freedesktop.appearance",
                                    "color-scheme", dark ? "<uint32 1>" : "<uint32 0>"}),
                 0);
        EVENTUALLY_EQUAL(ui::isDark(), dark);
        QCOMPARE(QApplication::palette().base().color(), color(ui::Color::Surface));
    }
}

void AccessibilityTest::everyIconDraws()
{
    const QStringList files = QDir(":/icons").entryList();
    QVERIFY(!files.isEmpty());
    for (const QString &file : files) {
        const QImage drawn = ui::icon(QFileInfo(file).baseName()).pixmap(32).toImage();
        QImage blank = drawn;
        blank.fill(Qt::transparent);
        QVERIFY2(drawn != blank, qPrintable(file));
    }
}

MCPDESK_TEST(AccessibilityTest)
#include "AccessibilityTest.moc"

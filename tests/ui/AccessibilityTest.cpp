#include "tests/ui/Notes.h"
#include "ui/shell/ServerView.h"
#include "ui/widgets/Labels.h"

#include <QAccessible>
#include <QComboBox>
#include <cmath>

using namespace mcpdesk;
using namespace test::driving;

class AccessibilityTest : public QObject {
    Q_OBJECT

private slots:
    void everyControlHasAName_data();
    void everyControlHasAName();
    void tabFollowsTheLayout();
    void textHasEnoughContrast();
    void themeFollowsTheDesktop();
    void everyIconDraws();
};

namespace {

/// The visible controls that a screen reader could not name, each with the classes around it.
QStringList unnamedControls(const QWidget &root)
{
    QStringList unnamed;
    for (QWidget *widget : root.findChildren<QWidget *>()) {
        const bool control = (widget->focusPolicy() & Qt::TabFocus) || qobject_cast<QAbstractButton *>(widget);
        if (!widget->isVisible() || !control || widget->focusProxy())
            continue;
        // On Linux, a combo box without a name of its own gives its current text.
        const QString name = qobject_cast<QComboBox *>(widget)
                                 ? widget->accessibleName()
                                 : QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
        QStringList classes;
        for (const QWidget *around = widget; around; around = around->parentWidget())
            classes.append(QString(around->metaObject()->className()).section(':', -1));
        classes.removeAll("QWidget");
        if (name.trimmed().isEmpty())
            unnamed.append(classes.mid(0, 5).join(" in "));
    }
    return unnamed;
}

double luminance(const QColor &color)
{
    const auto linear = [](double part) {
        return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
    };
    return 0.2126 * linear(color.redF()) + 0.7152 * linear(color.greenF()) + 0.0722 * linear(color.blueF());
}

void verifyContrast(const QColor &text, const QColor &ground)
{
    const double ratio = (luminance(text) + 0.05) / (luminance(ground) + 0.05);
    QVERIFY2(qMax(ratio, 1 / ratio) >= 4.5, qPrintable(text.name() + " on " + ground.name()));
}

} // namespace

void AccessibilityTest::everyControlHasAName_data()
{
    QTest::addColumn<QString>("service");
    for (const char *service : {"paperclip", "deputise"})
        QTest::newRow(service) << service;
}

void AccessibilityTest::everyControlHasAName()
{
    QFETCH(const QString, service);
    QTest::failOnWarning(QRegularExpression("no icon named"));
    const auto sandbox = test::ServerProcess::sandbox({service, "--auto-approve"});
    test::Desktop desktop;
    ui::MainWindow &window = desktop.window();
    QStringList unnamed;
    const auto inspect = [&](const QString &name) {
        // A page has all its controls once it has stopped loading.
        desktop.settle();
        EVENTUALLY(!visible<ui::Spinner>(window));
        unnamed += unnamedControls(window);
        if (!name.isEmpty())
            snapshot(window, service + '-' + name);
    };
    inspect({});
    desktop.connectTo(sandbox.url().toString());
    test::runTool(desktop);
    inspect("result");
    for (const QString &tool : columnOf(awaited<QAbstractItemView>(window, "Tools"), 0)) {
        desktop.pickTool(tool);
        inspect({});
    }
    for (const char *view : {"JSON", "Schema", "Definition", "Form"}) {
        chooseTab(window, view);
        inspect(view);
    }
    for (const ui::DockPage &page : ui::dockPages()) {
        window.showPage(page.id);
        inspect(page.id);
    }
    for (const ui::Page &page : window.currentView()->offeredPages()) {
        window.showPage(page.id);
        inspect(page.id);
    }
    for (const char *sheet : {"Edit server…", "Choose access…", "Settings…", "Keyboard shortcuts", "About MCP Desk",
                              "Search everything…"}) {
        desktop.choose(sheet);
        inspect(QString(sheet).section(' ', 0, 0).remove(u'…'));
    }
    unnamed.removeDuplicates();
    QVERIFY2(unnamed.isEmpty(), qPrintable(unnamed.join('\n')));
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
            verifyContrast(color(Color::Text), wash(tone));
        }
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

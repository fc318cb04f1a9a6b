#include "tests/harness/widgets/Desktop.h"
#include "tests/interop/stories/Stack.h"
#include "ui/viewers/ResultView.h"

using namespace mcpdesk;
using test::Desktop;
using test::Stack;

/// What must work in the window on the real stacks.
class WindowStoryTest : public QObject {
    Q_OBJECT

private slots:
    void theMainJob_data() { Stack::addRows(); }
    void theMainJob();
    void outlivesANodeBehindTheBalancer();
    void saysOnceWhyTheSignInEnded_data();
    void saysOnceWhyTheSignInEnded();
};

namespace {

/// Unlike Desktop::connectTo, this lets the next row run after a failure.
bool connectsAndListsBothTools(Desktop &desktop, const Stack &stack)
{
    desktop.enter(stack.url());
    return QTest::qWaitFor([&] { return desktop.window().windowTitle().contains("(2 tools)"); }, test::patienceMs);
}

/// Runs a tool from its form. Yields the result's text once it is `expected`, or else all that the window says.
QString textShownBy(Desktop &desktop, const QString &tool, const QString &text, const QString &expected)
{
    desktop.pickTool(tool);
    desktop.fill("text", text);
    test::driving::press(desktop.window(), "Run");
    const auto shown = [&] {
        const auto *view = test::driving::visible<ui::ResultView>(desktop.window());
        return view ? view->result().value["content"].at(0)["text"].toString() : QString();
    };
    const bool arrived = QTest::qWaitFor([&] { return shown() == expected; }, test::patienceMs);
    return arrived ? shown() : shown() + u'\n' + test::driving::labelsOf(desktop.window());
}

} // namespace

#define VERIFY_SHOWS(desktop, tool, text, expected) QCOMPARE(textShownBy(desktop, tool, text, expected), expected)

void WindowStoryTest::theMainJob()
{
    QFETCH(QString, name);
    const Stack stack(name);
    Desktop desktop(Desktop::Browser::Curl, desk::Desk::Secrets::Keychain);
    QVERIFY2(connectsAndListsBothTools(desktop, stack), qPrintable(test::driving::labelsOf(desktop.window())));
    VERIFY_SHOWS(desktop, "echo", "hello", "hello");
    QCOMPARE(stack.granted(), "1 registered, 1 signed in, 0 refreshed");

    stack.control("expire");
    VERIFY_SHOWS(desktop, "add_note", "a", "note 1");
    QCOMPARE(stack.granted(), "1 registered, 1 signed in, 1 refreshed");

    // The keychain must hold the rotated token.
    desktop.restart();
    desktop.awaitCatalog();
    stack.control("expire");
    VERIFY_SHOWS(desktop, "add_note", "b", "note 2");
    QCOMPARE(stack.granted(), "1 registered, 1 signed in, 2 refreshed");
    test::driving::snapshot(desktop.window(), name + " call");

    test::driving::chooseTab(desktop.window(), "Connections");
    test::driving::press(desktop.window(), "Revoke");
    desktop.answer("Revoke");
    desktop.awaitText("The server confirmed the revocation");
    test::driving::snapshot(desktop.window(), name + " revoked");
    QVERIFY(desktop.desk().grants().list().isEmpty());
    QCOMPARE(stack.honouredTokens(), stack.outlivingRevocation());
}

void WindowStoryTest::outlivesANodeBehindTheBalancer()
{
    const Stack stack("HAProxy");
    Desktop desktop;
    QVERIFY2(connectsAndListsBothTools(desktop, stack), qPrintable(test::driving::labelsOf(desktop.window())));
    VERIFY_SHOWS(desktop, "add_note", "a", "note 1");
    stack.control("restart");
    VERIFY_SHOWS(desktop, "add_note", "b", "note 2");
    stack.control("stop");
    VERIFY_SHOWS(desktop, "add_note", "c", "note 3");
    QCOMPARE(stack.sessionsOpened(), 3);
    QCOMPARE(stack.granted(), "1 registered, 1 signed in, 0 refreshed");
}

void WindowStoryTest::saysOnceWhyTheSignInEnded_data()
{
    QTest::addColumn<QString>("name");
    QTest::addColumn<QString>("mishap");
    QTest::addColumn<QString>("cause");
    QTest::newRow("revoked") << "Better Auth" << "revoke" << "expired or was revoked";
    QTest::newRow("restarted") << "FastMCP" << "forget" << "no longer knows this client";
}

void WindowStoryTest::saysOnceWhyTheSignInEnded()
{
    QFETCH(QString, name);
    QFETCH(QString, mishap);
    QFETCH(QString, cause);
    const Stack stack(name);
    Desktop desktop;
    const auto said = [&] { return test::driving::labelsOf(desktop.window()); };
    QVERIFY2(connectsAndListsBothTools(desktop, stack), qPrintable(said()));
    VERIFY_SHOWS(desktop, "echo", "hello", "hello");
    stack.control(mishap);
    stack.control("expire");
    // The second run finds no grant left to refresh.
    for (int run = 0; run < 2; ++run) {
        test::driving::press(desktop.window(), "Run");
        desktop.awaitText("Nothing was sent");
        desktop.awaitText("Sign-in needed");
        QVERIFY2(said().count(cause) == 1 && !said().contains("failed"), qPrintable(said()));
    }
    const auto names = [&](const mcp::LogEntry &entry) { return entry.text.contains(cause); };
    QCOMPARE(std::ranges::count_if(desktop.window().currentSession()->log(), names), 1);
    test::driving::snapshot(desktop.window(), name + " lapsed");

    test::driving::press(desktop.window(), "Sign in");
    desktop.awaitText("Connected");
    test::driving::awaited<QAbstractButton>(desktop.window(), "Run");
    QVERIFY2(!said().contains("Sign in") && !said().contains(cause), qPrintable(said()));
    VERIFY_SHOWS(desktop, "echo", "again", "again");
}

MCPDESK_TEST(WindowStoryTest)
#include "WindowStoryTest.moc"

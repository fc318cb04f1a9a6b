#include "app/desk/Session.h"
#include "tests/ui/pages/docks/Servers.h"
#include "ui/forms/Form.h"
#include "ui/pages/primitives/QuestionCard.h"

#include <QPlainTextEdit>

using namespace mcpdesk;
using namespace mcpdesk::test::driving;
using test::textsOf;

class QuestionsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void cleanupTestCase() { m_desktop.reset(); }
    void formIsValidatedAndSent();
    void aLargeFormIsCheckedBeforeItIsSent();
    void formCanBeDeclinedOrCancelled();
    void keysAnswerTheQuestionAndNotTheToolBehindIt();
    void samplingIsAnsweredByTheUser();
    void urlOpensOnlyOnConsent();
    void misleadingUrlsAreCalledOut();
    void questionsQueueAndAreWithdrawn();
    void aStatelessServerIsAnsweredInOneRound();

private:
    ui::MainWindow &window() const { return m_desktop->window(); }
    ui::QuestionCard &card() const { return awaited<ui::QuestionCard>(window()); }
    /// A question that no server waits for; its answer goes to m_answer.
    mcp::InputRequest *ask(mcp::InputRequest::Kind kind, const json::Value &params);

    std::unique_ptr<test::Desktop> m_desktop;
    json::Value m_answer;
};

void QuestionsTest::initTestCase()
{
    m_desktop = std::make_unique<test::Desktop>(test::Desktop::Browser::None);
    m_desktop->connectTo(test::everythingServer());
}

mcp::InputRequest *QuestionsTest::ask(mcp::InputRequest::Kind kind, const json::Value &params)
{
    auto *request = new mcp::InputRequest(kind, params, [this](const json::Value &answer) { m_answer = answer; }, this);
    window().currentSession()->ask(request);
    return request;
}

void QuestionsTest::formIsValidatedAndSent()
{
    m_desktop->pickTool("trigger-elicitation-request");
    press(window(), "Run");
    VERIFY_CONTAINS(labelsOf(card()), window().currentSession()->server().label() + " asks for information");
    snapshot(window(), "question-form");
    press(card(), "Send answer");
    QVERIFY(visible<ui::QuestionCard>(window()));
    m_desktop->fill("name", "Ada");
    press(card(), "Send answer");
    EVENTUALLY(textsOf(window()).contains("\"name\": \"Ada\""));
    VERIFY_CONTAINS(textsOf(window()), "dark and stormy night");
    EVENTUALLY(!visible<ui::QuestionCard>(window()));
    snapshot(window(), "question-answered");
}

void QuestionsTest::aLargeFormIsCheckedBeforeItIsSent()
{
    using json::Value;
    Value places = Value::array();
    for (int index = 0; index < 40'000; ++index)
        places.append("place " + QString::number(index));
    const Value place = Value::object({{"type", "string"}, {"enum", places}, {"default", "place 7"}});
    const Value rules = Value::object({{"type", "object"}, {"properties", Value::object({{"place", place}})}});
    m_answer = {};
    ask(mcp::InputRequest::Kind::Form, Value::object({{"message", "Where?"}, {"requestedSchema", rules}}));
    const auto *form = window().findChild<ui::QuestionCard *>()->findChild<ui::Form *>();
    QVERIFY(!form->isReady());
    QTest::keyClick(window().focusWidget(), Qt::Key_Return, Qt::ControlModifier);
    EVENTUALLY(form->isReady());
    QVERIFY(!m_answer.exists());
    press(card(), "Send answer");
    EVENTUALLY_EQUAL(m_answer["content"]["place"], Value("place 7"));
    EVENTUALLY(!visible<ui::QuestionCard>(window()));
}

void QuestionsTest::formCanBeDeclinedOrCancelled()
{
    for (const QString action : {"Decline", "Cancel"}) {
        press(window(), "Run");
        press(card(), action);
        EVENTUALLY(textsOf(window()).contains("\"action\": \"" + action.toLower()));
        EVENTUALLY(!visible<ui::QuestionCard>(window()));
    }
}

void QuestionsTest::keysAnswerTheQuestionAndNotTheToolBehindIt()
{
    const auto pressRunKeys = [this] { QTest::keyClick(window().focusWidget(), Qt::Key_Return, Qt::ControlModifier); };
    m_desktop->pickTool("echo");
    m_desktop->fill("message", "never sent");
    m_answer = {};
    ask(mcp::InputRequest::Kind::Form,
        test::parsed(
            R"({"message":"Who?","requestedSchema":{"type":"object","properties":{"who":{"type":"string"}}}})"));
    QCOMPARE(window().focusWidget()->objectName(), "who");
    pressRunKeys();
    QTest::keyClicks(window().focusWidget(), "Ada");
    QVERIFY(QTest::qWaitFor(
        [&] {
            if (!m_answer.exists())
                pressRunKeys();
            QCoreApplication::processEvents();
            return m_answer.exists();
        },
        test::patienceMs));
    QCOMPARE(m_answer["content"]["who"], "Ada");
    EVENTUALLY_EQUAL(window().focusWidget()->objectName(), "message");
    VERIFY_CONTAINS(labelsOf(window()), "No result yet");
}

void QuestionsTest::samplingIsAnsweredByTheUser()
{
    m_desktop->pickTool("trigger-sampling-request");
    m_desktop->fill("prompt", "Name a colour");
    press(window(), "Run");
    EVENTUALLY(textsOf(card()).contains("Name a colour"));
    VERIFY_CONTAINS(textsOf(card()), "You are a helpful test server.");
    QTest::keyClicks(&awaited<QPlainTextEdit>(card(), "Your reply"), "Teal");
    snapshot(window(), "question-sampling");
    press(card(), "Send reply");
    EVENTUALLY(textsOf(window()).contains("\"text\": \"Teal\""));
    EVENTUALLY(!visible<ui::QuestionCard>(window()));
}

void QuestionsTest::urlOpensOnlyOnConsent()
{
    const QTemporaryDir folder;
    const QString opened = folder.filePath("opened");
    qputenv("BROWSER",
            joinWords({"sh", "-c", "printf %s \"$1\" > \"$0.part\" && mv \"$0.part\" \"$0\"", opened}).toLocal8Bit());
    const QString url = "https://pay.example.test/confirm?order=1&step=2";
    m_desktop->pickTool("trigger-url-elicitation");
    m_desktop->fill("url", url);
    press(window(), "Run");
    QCOMPARE(awaited<QLabel>(card(), "Site").text(), "pay.example.test");
    VERIFY_CONTAINS(textsOf(card()), url);
    snapshot(window(), "question-url");
    QVERIFY(!QFile::exists(opened));
    press(card(), "Open in browser");
    QCOMPARE(QString(awaitedFile(opened)), url);
    EVENTUALLY(textsOf(window()).contains("\"action\": \"accept\""));
    EVENTUALLY(!visible<ui::QuestionCard>(window()));
}

void QuestionsTest::misleadingUrlsAreCalledOut()
{
    ask(mcp::InputRequest::Kind::Url,
        json::Value::object({{"message", "<a href='x'>Sign in</a>"}, {"url", "http://bank.test@b\xD0\xB0nk.test/"}}));
    QVERIFY(awaited<QLabel>(card(), "Site").text().startsWith("xn--"));
    for (const char *warning : {"Punycode", "before the @", "not encrypted"})
        VERIFY_CONTAINS(labelsOf(card()), warning);
    snapshot(window(), "question-misleading");
    press(card(), "Decline");
    QCOMPARE(m_answer["action"], "decline");
    EVENTUALLY(!visible<ui::QuestionCard>(window()));

    ask(mcp::InputRequest::Kind::Url, json::Value::object({{"url", "file:///notes.txt"}}));
    QVERIFY(!awaited<QAbstractButton>(card(), "Open in browser").isEnabled());
    press(card(), "Cancel");
    EVENTUALLY(!visible<ui::QuestionCard>(window()));
}

void QuestionsTest::questionsQueueAndAreWithdrawn()
{
    mcp::InputRequest *first = ask(mcp::InputRequest::Kind::Form, json::Value::object({{"message", "First?"}}));
    ask(mcp::InputRequest::Kind::Form,
        test::parsed(
            R"({"message":"Second?","requestedSchema":{"type":"object","properties":{"pin":{"type":"string","format":"password"}}}})"));
    VERIFY_CONTAINS(labelsOf(card()), "1 more");
    delete first;
    m_desktop->awaitText("Second?");
    m_desktop->fill("pin", "correct-horse");
    press(card(), "Send answer");
    QCOMPARE(m_answer["content"]["pin"], "correct-horse");
    QCOMPARE(m_desktop->desk().redactor().redact(QString("got correct-horse")), "got [redacted]");
}

void QuestionsTest::aStatelessServerIsAnsweredInOneRound()
{
    qputenv("BROWSER", "true");
    m_desktop->connectTo(test::stdioAddress("tests/interop/modern-mcp.mjs") + " --stdio");
    m_desktop->pickTool("interview");
    press(window(), "Run");
    press(window(), "Send answer");
    press(window(), "Open in browser");
    m_desktop->awaitText("Finish in the browser");
    press(card(), "Continue");
    QTest::keyClicks(&awaited<QPlainTextEdit>(window(), "Your reply"), "Roses");
    press(card(), "Send reply");
    chooseTab(window(), "Raw");
    EVENTUALLY(textsOf(window()).contains("Roses"));
    VERIFY_CONTAINS(textsOf(window()), "Ada");
}

MCPDESK_TEST(QuestionsTest)
#include "QuestionsTest.moc"

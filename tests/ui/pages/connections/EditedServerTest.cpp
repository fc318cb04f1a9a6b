#include "app/desk/Call.h"
#include "tests/diagnose/Office.h"
#include "tests/harness/widgets/Desktop.h"
#include "tests/ui/shell/Notes.h"
#include "tests/vendors/Practice.h"

#include <QComboBox>

using namespace mcpdesk;
using namespace test::driving;

/// Edits, renames and removes a server under each feature that is running on it. The sanitizers do half the checking.
class EditedServerTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data();
    void init();
    void cleanup();
    void aCall();
    void aCallThatWaitsForAYes();
    void aTap();
    void aMock();
    void aWatch();
    void aSuite();
    void aBench();
    void theDoctor();
    void aSignIn();
    void aResourceSubscription();

private:
    QWidget &window() const { return m_desktop->window(); }
    static bool removes();
    void changeServer();
    void openPane(const QString &title) const;
    QUrl startListening() const;
    void expectIdleAgain(const QString &button) const;
    QList<store::Outcome> outcomes() const;

    std::optional<test::Desktop> m_desktop;
};

namespace {

constexpr auto unrulyServer = "tests/desk/unruly-server.mjs";
constexpr auto initializeRequest =
    R"({"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"a","version":"1"}}})";
constexpr auto pingRequest = R"({"jsonrpc":"2.0","id":1,"method":"ping"})";

mcp::Tool toolNamed(const char *name)
{
    return {json::Value::object({{"name", name}})};
}

/// Starts a call on a session, and keeps its report.
struct WatchedCall {
    WatchedCall(desk::Session &session, const desk::CallRequest &request) : call(session, request, nullptr)
    {
        QObject::connect(&call, &desk::Call::progressed, &call, [this] { hasProgressed = true; });
        QObject::connect(&call, &desk::Call::finished, &call, [this](const desk::CallReport &it) { report = it; });
    }

    bool hasProgressed = false;
    std::optional<desk::CallReport> report;
    desk::Call call;
};

} // namespace

void EditedServerTest::initTestCase_data()
{
    QTest::addColumn<QString>("change");
    for (const char *change : {"edit", "rename", "remove"})
        QTest::newRow(change) << change;
}

void EditedServerTest::init()
{
    const bool signsIn = QLatin1String(QTest::currentTestFunction()) != u"aSignIn";
    m_desktop.emplace(signsIn ? test::Desktop::Browser::Curl : test::Desktop::Browser::None);
}

void EditedServerTest::cleanup()
{
    m_desktop.reset();
}

bool EditedServerTest::removes()
{
    QFETCH_GLOBAL(QString, change);
    return change == u"remove";
}

void EditedServerTest::changeServer()
{
    QFETCH_GLOBAL(QString, change);
    const QPointer session(m_desktop->window().currentSession());
    if (removes()) {
        const bool asks = session->grant().has_value();
        m_desktop->choose("Remove server");
        if (asks)
            m_desktop->answer("Remove");
        EVENTUALLY(session.isNull());
        return;
    }
    const store::Server former = session->server();
    store::Server changed = former;
    if (change == u"rename")
        changed.name = "renamed";
    else
        changed.timeout = std::chrono::seconds(123);
    // As "Save and connect" does, it opens the session again at once.
    VERIFY_OK(test::await(
        [&](QObject *context, auto done) { m_desktop->window().workspace().put(former, changed, context, done); }));
    QCOMPARE(session->server().name, changed.name);
    QVERIFY(session->server().timeout == changed.timeout);
    std::ignore = test::await([&](QObject *context, auto done) { session->open(context, done); });
}

void EditedServerTest::openPane(const QString &title) const
{
    m_desktop->window().showPage("diagnose");
    chooseTab(window(), title);
}

QUrl EditedServerTest::startListening() const
{
    press(window(), "Start listening");
    return {awaited<QLineEdit>(window(), "Local URL").text()};
}

void EditedServerTest::expectIdleAgain(const QString &button) const
{
    if (removes())
        QVERIFY(!visible<QAbstractButton>(window(), button));
    else
        EVENTUALLY(awaited<QAbstractButton>(window(), button).isEnabled());
}

QList<store::Outcome> EditedServerTest::outcomes() const
{
    const auto entries = test::await<QList<store::HistoryEntry>>(
        [this](QObject *context, auto done) { m_desktop->desk().history().search({}, context, done); });
    QList<store::Outcome> all;
    for (const store::HistoryEntry &entry : *entries)
        all += entry.outcome;
    return all;
}

void EditedServerTest::aCall()
{
    const auto server = test::ServerProcess::node(unrulyServer);
    m_desktop->connectTo(server.url().toString());
    m_desktop->pickTool("silent");
    press(window(), "Run");
    EVENTUALLY(std::ranges::any_of(m_desktop->desk().traffic().exchanges(), [](const net::Exchange &exchange) {
        return exchange.requestBody.contains("\"silent\"") && exchange.status == 200;
    }));
    changeServer();
    EVENTUALLY(outcomes() == QList{store::Outcome::Unknown});
}

void EditedServerTest::aCallThatWaitsForAYes()
{
    const auto server = test::ServerProcess::node(unrulyServer);
    m_desktop->connectTo(server.url().toString());
    std::function<void(bool)> answer;
    WatchedCall asking(*m_desktop->window().currentSession(),
                       {.tool = toolNamed("erase"),
                        .confirm = [&answer](const desk::Confirmation &, auto given) { answer = given; },
                        .leastCaution = store::Server::Caution::High});
    EVENTUALLY(answer != nullptr);
    changeServer();
    answer(true);
    EVENTUALLY(asking.report.has_value());
    QCOMPARE(asking.report->outcome, store::Outcome::NotSent);
}

void EditedServerTest::aTap()
{
    const auto server = test::ServerProcess::node(unrulyServer);
    m_desktop->connectTo(server.url().toString());
    openPane("Tap");
    const QUrl url = startListening();
    const net::Headers idle{{"Mcp-Session-Id", test::fetched(url, initializeRequest).headers.value("Mcp-Session-Id")}};
    test::Office office;
    desk::Session assistant(office.desk, {.url = url});
    const WatchedCall write(assistant, {.tool = toolNamed("silent")});
    EVENTUALLY(write.hasProgressed);

    changeServer();
    EVENTUALLY(write.report.has_value());
    QCOMPARE(write.report->outcome, store::Outcome::Unknown);
    QVERIFY(outcomes() == QList{store::Outcome::Unknown});
    if (removes())
        return;
    QCOMPARE(test::fetched(url, pingRequest, idle).status, 404);
    VERIFY_CONTAINS(test::fetched(url, initializeRequest).body, "unruly");
}

void EditedServerTest::aMock()
{
    const auto server = test::ServerProcess::node(unrulyServer);
    m_desktop->connectTo(server.url().toString());
    const QTemporaryDir folder;
    m_desktop->choose("Make a support bundle…");
    EVENTUALLY(awaited<QAbstractButton>(window(), "Save the bundle…").isEnabled());
    press(window(), "Save the bundle…");
    chooseFile(window(), folder.filePath("bundle.json"));
    QVERIFY(!awaitedFile(folder.filePath("bundle.json")).isEmpty());
    m_desktop->choose("Open a support bundle…");
    chooseFile(window(), folder.filePath("bundle.json"));
    chooseTab(window(), "Mock");
    const QUrl url = startListening();
    QCOMPARE(test::fetched(url, pingRequest).status, 200);
    changeServer();
    if (visible<QAbstractButton>(window(), "Stop listening"))
        QCOMPARE(test::fetched(url, pingRequest).status, 200);
    else
        QVERIFY(removes());
}

void EditedServerTest::aWatch()
{
    const test::Practice server("paperclip");
    m_desktop->connectTo(server.address());
    m_desktop->awaitText("Acme Robotics");
    m_desktop->pickTool("paperclip_search_tasks");
    m_desktop->fill("query", "e");
    const json::Value tasks = test::runTool(*m_desktop)["tasks"];
    chooseTab(window(), "Events");
    awaited<QComboBox>(window(), "Event").setCurrentText("paperclip.task.comment_created");
    m_desktop->fill("taskId", tasks.at(0)["id"].toString());
    press(window(), "Watch");
    m_desktop->awaitText("Signed webhooks");
    changeServer();
    if (!removes())
        m_desktop->awaitText("Watching has stopped. The server's settings were changed.");
    EVENTUALLY(!labelsOf(window()).contains("Signed webhooks"));
}

void EditedServerTest::aSuite()
{
    const test::Practice server("deputise");
    m_desktop->connectTo(server.address());
    m_desktop->pickTool("get_credits");
    press(window(), "Run");
    EVENTUALLY(outcomes() == QList{store::Outcome::Ok});
    openPane("Tests");
    press(window(), "Start from the latest calls");
    server.fault("slow", true, 1);
    press(window(), "Run the suite");
    m_desktop->awaitText("Running step 1");
    changeServer();
    expectIdleAgain("Run the suite");
    QVERIFY(!labelsOf(window()).contains("1 passed"));
}

void EditedServerTest::aBench()
{
    m_desktop->connectTo("stdio:" +
                         joinWords({test::npmProgramPath("node"), test::sourcePath("tests/diagnose/mirror.mjs")}));
    openPane("Bench");
    EVENTUALLY_EQUAL(awaited<QComboBox>(window(), "Tool to time").count(), 1);
    m_desktop->type("Calls", "10000");
    press(window(), "Start");
    m_desktop->awaitText(" of 10000 calls");
    changeServer();
    expectIdleAgain("Start");
    QVERIFY(!labelsOf(window()).contains("10000 of 10000"));
}

void EditedServerTest::theDoctor()
{
    const test::Practice server("deputise");
    m_desktop->connectTo(server.address());
    openPane("Doctor");
    press(window(), "Try a sign-in");
    server.fault("slow", true, 1);
    press(window(), "Run the doctor");
    EVENTUALLY(server.count("refreshes") > 0);
    changeServer();
    server.fault("slow", false);
    expectIdleAgain("Run the doctor");
}

void EditedServerTest::aSignIn()
{
    const test::Practice server("deputise");
    m_desktop->enter(server.address());
    awaited<QLineEdit>(window(), "Callback address");
    const std::weak_ptr<desk::PreparedServer> former = m_desktop->window().currentSession()->prepared();
    changeServer();
    EVENTUALLY(former.expired());
    QCOMPARE(server.count("grants"), 0);
}

void EditedServerTest::aResourceSubscription()
{
    const auto server = test::ServerProcess::node("tests/interop/everything-http.mjs", {"TRANSPORT=streamableHttp"});
    m_desktop->connectTo(server.url().toString());
    m_desktop->window().showPage("resources");
    m_desktop->type("Resource address", "demo://resource/dynamic/text/1");
    press(window(), "Subscribe");
    awaited<QAbstractButton>(window(), "Unsubscribe");
    changeServer();
    expectIdleAgain("Subscribe");
}

MCPDESK_TEST(EditedServerTest)
#include "EditedServerTest.moc"

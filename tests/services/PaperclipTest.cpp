#include "tests/services/Customer.h"

using namespace mcpdesk;
using json::Value;

class PaperclipTest : public QObject {
    Q_OBJECT

private slots:
    void knowsThePersonAndOffersTheOrganization();
    void worksInBothErasAndByDeviceCode();
    void refreshesWithoutAReplay();
    void aViewerIsReadOnly();
    void moreScopeTakesANewConsent();
    void eachWriteHasItsOwnIdAndIsOnlyQueued();
    void aDroppedReplyIsRetriedWithTheSameId();
    void anUnknownOutcomeLeadsToARead();
    void aRejectionShowsItsReason();
    void aDisabledFeatureIsExplained();
    void lostMembershipNeedsASignIn();
};

namespace {

QStringList newTask(test::Customer &customer, const QString &title, const char *agent = "Ada")
{
    const Value agents = customer.read("paperclip_list_agents")["agents"];
    const qsizetype index = test::valuesOf(agents, "name").indexOf(agent);
    return {"title=" + title, "description=", "assigneeAgentId=" + agents.at(index)["id"].toString()};
}

qsizetype tasksCalled(test::Customer &customer, const QString &title)
{
    return customer.read("paperclip_search_tasks", {"query=" + title})["tasks"].size();
}

} // namespace

void PaperclipTest::knowsThePersonAndOffersTheOrganization()
{
    const test::Practice server("paperclip");
    test::Customer customer(server.url());
    VERIFY_CONTAINS(customer.must({"login", "it"}).out, "Acme Robotics");
    QVERIFY(customer.must({"connections", "list", "--json"}).json().at(0)["person"].toString().startsWith("Dana"));

    const Value companyId = customer.read("paperclip_connection")["companyId"];
    const qint64 calls = server.count("calls");
    const test::CliRun dry = customer.call("paperclip_list_projects", {"--dry-run"});
    QCOMPARE(dry.json(), Value::object({{"companyId", companyId}}));
    VERIFY_CONTAINS(dry.err, "Acme Robotics");
    QCOMPARE(server.count("calls"), calls);

    const QString typed = "7f3c2a90-5b1e-4c8d-9a47-2e6f0d1b8c35";
    QCOMPARE(
        customer.call("paperclip_list_projects", {"companyId=" + typed, "--dry-run"}).json()["companyId"].toString(),
        typed);
    VERIFY_EXIT(customer.call("paperclip_list_projects", {"companyId=" + typed}), 1);
}

void PaperclipTest::worksInBothErasAndByDeviceCode()
{
    const test::Practice server("paperclip");
    test::Customer customer(server.url());
    customer.login({"--device"});
    for (const char *version : {"2025-11-25", "2026-07-28"}) {
        QCOMPARE(customer.must({"tools", "it", "--json", "--protocol", version}).json().size(), 10);
        QCOMPARE(customer.read("paperclip_list_projects", {"--protocol", version})["projects"].size(), 3);
    }
}

void PaperclipTest::refreshesWithoutAReplay()
{
    const test::Practice server("paperclip");
    test::Customer customer(server.url());
    customer.login();
    for (int round = 0; round < 2; ++round) {
        server.fault("expire-tokens");
        VERIFY_EXIT(customer.call("paperclip_list_projects"), 0);
    }
    QCOMPARE(server.count("refreshes"), 2);
    QCOMPARE(server.count("replays"), 0);
    QCOMPARE(server.count("grants"), 1);
}

void PaperclipTest::aViewerIsReadOnly()
{
    const test::Practice server("paperclip", {"--account", "vic@acme.test"});
    test::Customer customer(server.url());
    const test::CliRun run = customer.call("paperclip_create_task", newTask(customer, "Nope"));
    VERIFY_EXIT(run, 1);
    VERIFY_CONTAINS(run.err, "read-only");
    VERIFY_CONTAINS(run.err, "viewer");
}

void PaperclipTest::moreScopeTakesANewConsent()
{
    const test::Practice server("paperclip");
    test::Customer customer(server.url());
    customer.login({"--scope", "paperclip:read"});
    const QStringList task = newTask(customer, "Later");
    VERIFY_CONTAINS(customer.call("paperclip_create_task", task).err,
                    "mcpdesk-cli login it --add-scope paperclip:write");
    customer.login({"--add-scope", "paperclip:write"});
    VERIFY_EXIT(customer.call("paperclip_create_task", task), 0);
    QCOMPARE(server.count("grants"), 2);
}

void PaperclipTest::eachWriteHasItsOwnIdAndIsOnlyQueued()
{
    const test::Practice server("paperclip");
    test::Customer customer(server.url());
    const QStringList task = newTask(customer, "Twice");
    const test::CliRun first = customer.call("paperclip_create_task", task);
    VERIFY_CONTAINS(first.err, "queued");
    VERIFY_CONTAINS(first.err, "budget");
    VERIFY_EXIT(customer.call("paperclip_create_task", task), 0);
    QCOMPARE(tasksCalled(customer, "Twice"), 2);
}

void PaperclipTest::aDroppedReplyIsRetriedWithTheSameId()
{
    const test::Practice server("paperclip");
    test::Customer customer(server.url());
    const QStringList task = newTask(customer, "Once only");
    server.fault("drop-reply");
    const test::CliRun dropped = customer.call("paperclip_create_task", task);
    VERIFY_EXIT(dropped, 6);
    VERIFY_CONTAINS(dropped.err, "call it paperclip_search_tasks");
    VERIFY_EXIT(customer.call("paperclip_create_task", task), 3);
    customer.must({"logout", "it"});
    customer.login();
    VERIFY_EXIT(customer.run({"history", "retry", test::Customer::historyId(dropped)}), 0);
    QCOMPARE(tasksCalled(customer, "Once only"), 1);
}

void PaperclipTest::anUnknownOutcomeLeadsToARead()
{
    const test::Practice server("paperclip");
    test::Customer customer(server.url());
    const QString task = customer.firstTask();
    for (const char *fault : {"unknown-outcome", "server-error"}) {
        server.fault(fault);
        const test::CliRun run = customer.call("paperclip_add_comment", {task, QString("body=") + fault});
        VERIFY_EXIT(run, 6);
        const QString read = QString(run.err).section("To read it: mcpdesk-cli ", 1).section(u'\n', 0, 0);
        VERIFY_CONTAINS(customer.must(read.split(u' ')).out, "unknown-outcome");
    }
}

void PaperclipTest::aRejectionShowsItsReason()
{
    const test::Practice server("paperclip");
    test::Customer customer(server.url());
    const test::CliRun run = customer.call("paperclip_create_task", newTask(customer, "Refused", "Nova"));
    VERIFY_EXIT(run, 1);
    VERIFY_CONTAINS(run.err, "rejected");
    const QString reason = run.json()["structuredContent"]["message"].toString();
    QVERIFY(!reason.isEmpty());
    VERIFY_CONTAINS(run.err, reason);
}

void PaperclipTest::aDisabledFeatureIsExplained()
{
    const test::Practice server("paperclip");
    test::Customer signedIn(server.url());
    test::Customer newcomer(server.url());
    signedIn.login();
    server.fault("disable");
    for (const test::CliRun &run :
         {signedIn.call("paperclip_list_projects"), newcomer.run({"tools", "it"}), newcomer.run({"login", "it"})}) {
        VERIFY_EXIT(run, 5);
        VERIFY_CONTAINS(run.err, "enablePublicMcp");
    }
    VERIFY_CONTAINS(signedIn.must({"logout", "it"}).out, "confirmed");
}

void PaperclipTest::lostMembershipNeedsASignIn()
{
    const test::Practice server("paperclip");
    test::Customer customer(server.url());
    customer.login();
    customer.setVariable("BROWSER", "");
    server.fault("suspend");
    VERIFY_EXIT(customer.call("paperclip_list_projects"), 4);
}

MCPDESK_TEST(PaperclipTest)
#include "PaperclipTest.moc"

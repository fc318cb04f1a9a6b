#include "tests/sandbox/Receiver.h"

#include <QTcpServer>
#include <QTcpSocket>
#include <future>

using namespace mcpdesk;
using namespace mcpdesk::test;

class PaperclipEventsTest : public QObject {
    Q_OBJECT

private slots:
    void init();
    void listsThreeKinds();
    void standardLibraryAcceptsTheSignatures();
    void refreshKeepsIdentityAndRotatesSecrets();
    void badSubscriptionsAreRefused();
    void grantHoldsTwentySubscriptions();
    void statusFilterApplies();
    void deliveryStops();
    void failedDeliveryIsTriedSixTimes();
    void goneEndsTheSubscription();
    void duplicatesOnRequest();
    void aGrantHasTwoVerificationsAtOnce();
    void cloudRefusesSubscriptions();

private:
    Value delivery(const Fields &changes = {}) const;
    Reply subscribe(const Fields &changes = {});
    void act(const Fields &activity);
    /// Events are sent in order, so once a new one has arrived, so has all that came before it.
    void awaitQuiet();

    std::optional<Receiver> m_receiver;
    std::optional<Practice> m_server;
    Fields m_task;
    const QString m_secret = "whsec_" + QByteArray(32, 'k').toBase64();
};

static bool libraryAccepts(const Reply &delivery, const QString &secret)
{
    Value headers;
    for (const auto &[name, value] : delivery.headers.asKeyValueRange())
        headers.set(name, value);
    return runNode("tests/sandbox/verify-webhook.mjs", {secret, json::print(headers), delivery.body}).exitCode == 0;
}

Value PaperclipEventsTest::delivery(const Fields &changes) const
{
    return changed({{"mode", "webhook"}, {"url", m_receiver->url}, {"secret", m_secret}}, changes);
}

Reply PaperclipEventsTest::subscribe(const Fields &changes)
{
    Fields params{
        {"name", "paperclip.task.comment_created"}, {"arguments", Value::object(m_task)}, {"delivery", delivery()}};
    params.insert(params.end(), changes.begin(), changes.end());
    return m_server->modern("events/subscribe", params);
}

void PaperclipEventsTest::act(const Fields &activity)
{
    QCOMPARE(m_server->postJson("/_sandbox/activity", changed({{"taskId", "ACME-1"}}, activity)).status, 200);
}

void PaperclipEventsTest::awaitQuiet()
{
    const Receiver other;
    m_server->signIn();
    subscribe({{"name", "paperclip.task.document_updated"}, {"delivery", delivery({{"url", other.url}})}});
    act({{"document", "Last"}});
    QTRY_VERIFY_WITH_TIMEOUT(!other.events().isEmpty(), patienceMs);
    m_server->modern("events/unsubscribe", {{"name", "paperclip.task.document_updated"},
                                            {"arguments", Value::object(m_task)},
                                            {"delivery", delivery({{"url", other.url}})}});
}

void PaperclipEventsTest::init()
{
    m_server.emplace("paperclip", QStringList{"--token-ttl", "86400"});
    m_receiver.emplace();
    m_server->signIn();
    m_task = {{"companyId", m_server->data("paperclip_connection")["companyId"]}};
    m_task.push_back({"taskId", m_server->data("paperclip_search_tasks", m_task)["tasks"].at(0)["id"]});
}

void PaperclipEventsTest::listsThreeKinds()
{
    const Value events = m_server->modern("events/list").json["result"]["events"];
    QCOMPARE(column(events, "name"), QStringList({"paperclip.task.status_changed", "paperclip.task.comment_created",
                                                  "paperclip.task.document_updated"}));
    QCOMPARE(events.at(2)["payloadSchema"]["required"],
             QStringList({"companyId", "taskId", "url", "documentKey", "revisionNumber"}));
}

void PaperclipEventsTest::standardLibraryAcceptsTheSignatures()
{
    const Value subscription = subscribe().json["result"];
    QCOMPARE(subscription["truncated"], false);
    QVERIFY(libraryAccepts(m_receiver->verifications().value(0), m_secret));
    const Value comment = m_server->call("paperclip_add_comment",
                                         changed(m_task, {{"requestId", randomUuid()}, {"body", "Private words"}}));
    QTRY_COMPARE_WITH_TIMEOUT(m_receiver->events().size(), 1, patienceMs);
    const Reply event = m_receiver->events().first();
    QCOMPARE(event.json["data"]["commentId"], comment["structuredContent"]["comment"]["id"]);
    QCOMPARE(event.json["eventId"], event.headers["webhook-id"]);
    QCOMPARE(subscription["id"], event.headers["x-mcp-subscription-id"]);
    QVERIFY(!event.body.contains("Private words"));
    QVERIFY(libraryAccepts(event, m_secret));
    QVERIFY(!libraryAccepts(event, "whsec_" + QByteArray(32, 'x').toBase64()));
}

void PaperclipEventsTest::refreshKeepsIdentityAndRotatesSecrets()
{
    const Value id = subscribe().json["result"]["id"];
    QCOMPARE(subscribe().json["result"]["id"], id);
    QCOMPARE(m_receiver->verifications().size(), 1);
    const QString newSecret = "whsec_" + QByteArray(24, 'n').toBase64();
    QCOMPARE(subscribe({{"delivery", delivery({{"secret", newSecret}})}}).json["result"]["id"], id);
    QCOMPARE(m_receiver->verifications().size(), 2);
    act({{"comment", "One"}});
    QTRY_COMPARE_WITH_TIMEOUT(m_receiver->events().size(), 1, patienceMs);
    QVERIFY(libraryAccepts(m_receiver->events().last(), m_secret));
    m_server->advance(300);
    act({{"comment", "Two"}});
    QTRY_COMPARE_WITH_TIMEOUT(m_receiver->events().size(), 2, patienceMs);
    QCOMPARE(m_receiver->events().last().headers["webhook-signature"].count("v1,"), 1);
    QVERIFY(libraryAccepts(m_receiver->events().last(), newSecret));
}

void PaperclipEventsTest::badSubscriptionsAreRefused()
{
    for (const json::Member &bad : Fields{{"name", "other"},
                                          {"cursor", "c"},
                                          {"delivery", delivery({{"secret", {}}})},
                                          {"delivery", delivery({{"secret", "whsec_c2hvcnQ="}})},
                                          {"arguments", changed(m_task, {{"taskId", randomUuid()}})},
                                          {"arguments", changed(m_task, {{"statuses", QStringList{"done"}}})}}) {
        const Reply reply = subscribe({bad});
        QCOMPARE(reply.status, 400);
        QCOMPARE(reply.json["error"]["code"], -32602);
    }
    // Each of these would lead to this test's own receiver.
    const QString url = m_receiver->url;
    for (const QString &other : QStringList{QString(url).replace("http:", "https:"), QString(url).replace("//", "//u@"),
                                            url + "#x", QString(url).replace("127.0.0.1", "[::ffff:127.0.0.1]")}) {
        const Value error = subscribe({{"delivery", delivery({{"url", other}})}}).json["error"];
        QCOMPARE(error["code"], -32015);
        QCOMPARE(error["data"]["reason"], "invalid_destination");
    }
    QCOMPARE(m_receiver->verifications().size(), 0);
    m_receiver->echoesChallenge = false;
    QCOMPARE(subscribe().json["error"]["data"]["reason"], "challenge_failed");
}

void PaperclipEventsTest::grantHoldsTwentySubscriptions()
{
    for (int i = 0; i <= 20; ++i)
        QCOMPARE(subscribe({{"delivery", delivery({{"url", m_receiver->url + QString::number(i)}})}}).status,
                 i < 20 ? 200 : 400);
}

void PaperclipEventsTest::statusFilterApplies()
{
    subscribe({{"name", "paperclip.task.status_changed"},
               {"arguments", changed(m_task, {{"statuses", QStringList{"done"}}})}});
    act({{"status", "blocked"}, {"comment", "Stuck"}});
    act({{"status", "done"}});
    awaitQuiet();
    QCOMPARE(m_receiver->events().size(), 1);
    QCOMPARE(m_receiver->events().first().json["data"]["status"], "done");
}

void PaperclipEventsTest::deliveryStops()
{
    const QDateTime before = QDateTime::currentDateTimeUtc();
    const QString refreshBefore = subscribe({{"ttlMs", 1}}).json["result"]["refreshBefore"].toString();
    QVERIFY(before.secsTo(QDateTime::fromString(refreshBefore, Qt::ISODateWithMs)) >= 30);
    m_server->advance(30);
    act({{"comment", "Expired"}});

    subscribe();
    Fields params{{"name", "paperclip.task.comment_created"},
                  {"arguments", Value::object(m_task)},
                  {"delivery", delivery({{"secret", {}}})}};
    QCOMPARE(m_server->modern("events/unsubscribe", params).status, 200);
    QCOMPARE(m_server->modern("events/unsubscribe", params).status, 200);
    params.push_back({"id", "sub_1"});
    QCOMPARE(m_server->modern("events/unsubscribe", params).status, 400);
    act({{"comment", "Unsubscribed"}});

    subscribe();
    m_server->fault("disable");
    act({{"comment", "Disabled"}});
    m_server->fault("disable", false);
    m_server->fault("revoke");
    act({{"comment", "Revoked"}});
    awaitQuiet();
    QCOMPARE(m_receiver->events().size(), 0);
}

void PaperclipEventsTest::failedDeliveryIsTriedSixTimes()
{
    subscribe();
    m_receiver->status = 503;
    act({{"comment", "One"}});
    for (int round = 0; round < 8; ++round) {
        awaitQuiet();
        m_server->advance(32);
    }
    QCOMPARE(m_receiver->events().size(), 6);
    QCOMPARE(m_receiver->events().first().body, m_receiver->events().last().body);
}

void PaperclipEventsTest::goneEndsTheSubscription()
{
    subscribe();
    m_receiver->status = 410;
    act({{"comment", "One"}});
    act({{"comment", "Two"}});
    awaitQuiet();
    QCOMPARE(m_receiver->events().size(), 1);
}

void PaperclipEventsTest::duplicatesOnRequest()
{
    subscribe();
    m_server->fault("duplicate-events");
    act({{"comment", "One"}});
    QTRY_COMPARE_WITH_TIMEOUT(m_receiver->events().size(), 2, patienceMs);
    QCOMPARE(m_receiver->events().first().body, m_receiver->events().last().body);
}

void PaperclipEventsTest::aGrantHasTwoVerificationsAtOnce()
{
    QTcpServer silent;
    QVERIFY(silent.listen(QHostAddress::LocalHost));
    std::vector<std::future<Reply>> waiting;
    std::vector<std::unique_ptr<QTcpSocket>> callers;
    for (int i = 0; i < 2; ++i) {
        const QString url = QString("http://127.0.0.1:%1/%2").arg(silent.serverPort()).arg(i);
        waiting.push_back(std::async(std::launch::async,
                                     [this, url] { return subscribe({{"delivery", delivery({{"url", url}})}}); }));
        QVERIFY(silent.waitForNewConnection(patienceMs));
        callers.emplace_back(silent.nextPendingConnection());
    }
    QCOMPARE(subscribe().json["error"]["code"], -32602);
    callers.clear();
    for (std::future<Reply> &reply : waiting)
        QCOMPARE(reply.get().json["error"]["code"], -32015);
    QCOMPARE(subscribe().status, 200);
}

void PaperclipEventsTest::cloudRefusesSubscriptions()
{
    m_server->fault("cloud");
    QCOMPARE(m_server->get("/api/health").json["cloud"]["managed"], true);
    QCOMPARE(subscribe().json["error"]["code"], -32602);
    QVERIFY(m_receiver->verifications().isEmpty());
}

MCPDESK_TEST(PaperclipEventsTest)
#include "PaperclipEventsTest.moc"

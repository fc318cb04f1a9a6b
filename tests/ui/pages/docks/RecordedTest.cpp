#include "app/desk/Recorded.h"
#include "tests/harness/Test.h"

using namespace mcpdesk;
using test::parsed;
using ReplyKind = desk::RecordedReply::Kind;

class RecordedTest : public QObject {
    Q_OBJECT

private slots:
    void readsTheKindOfReply();
    void pairsAcrossStreams();
    void requestLosesOnlyItsOwnMeta();
    void masksAreNeverSent();
};

namespace {

net::Exchange recordedPost(int status, const QByteArray &body = {})
{
    return {.id = 9,
            .server = "a",
            .started = QDateTime::fromMSecsSinceEpoch(5000),
            .totalMs = 1,
            .method = "POST",
            .requestBody = R"({"id":1,"method":"tools/call"})",
            .status = status,
            .responseBody = body};
}

} // namespace

void RecordedTest::readsTheKindOfReply()
{
    QCOMPARE(desk::replyTo(recordedPost(200, R"({"id":1,"result":{"error":{}}})"), {}).kind, ReplyKind::Result);
    QCOMPARE(desk::replyTo(recordedPost(200, R"({"id":1,"result":{"isError":true}})"), {}).kind, ReplyKind::ToolError);
    QCOMPARE(desk::replyTo(recordedPost(200, R"({"id":1,"error":{"code":-32602}})"), {}).errorCode, "-32602");
    QCOMPARE(desk::replyTo(recordedPost(200, "<html>"), {}).kind, ReplyKind::Other);

    net::Exchange streamed = recordedPost(200);
    streamed.events = {{}, {.data = R"({"id":1,"method":"roots/list"})"}};
    QCOMPARE(desk::replyTo(streamed, {}).kind, ReplyKind::Awaited);
    streamed.events.append({.data = R"({"id":1,"result":{"cut he)"});
    QCOMPARE(desk::replyTo(streamed, {}).body, streamed.events.last().data);
}

void RecordedTest::pairsAcrossStreams()
{
    const auto stream = [](ExchangeId id, const QString &server, qint64 atMs, const QByteArray &result) {
        return net::Exchange{.id = id,
                             .server = server,
                             .started = QDateTime::fromMSecsSinceEpoch(1000),
                             .method = "GET",
                             .events = {{.atMs = atMs, .data = R"({"id":11,"result":0})"},
                                        {.atMs = atMs, .data = R"({"id":1,"result":)" + result + '}'}}};
    };
    const QList<net::Exchange> all{stream(1, "a", 4005, "1"), stream(2, "a", 10, "2"), stream(3, "b", 4005, "3")};
    const desk::RecordedReply reply = desk::replyTo(recordedPost(202, "Accepted"), all);
    QCOMPARE(reply.stream, 1);
    QCOMPARE(parsed(reply.body)["result"], parsed("1"));
    QCOMPARE(desk::replyTo(recordedPost(202), all.mid(1)).kind, ReplyKind::Awaited);
}

void RecordedTest::requestLosesOnlyItsOwnMeta()
{
    const auto request = desk::requestIn({.requestBody = R"({"id":3,"method":"x/y","params":{"n":1.10,"_meta":{
        "progressToken":3,"io.modelcontextprotocol/protocolVersion":"2026-07-28","trace":"t"}}})"});
    VERIFY_OK(request);
    QCOMPARE(request->params, parsed(R"({"n":1.10,"_meta":{"trace":"t"}})"));
    QVERIFY(!desk::requestIn({.requestBody = R"({"id":3,"method":"x/y","params":{"cut)"}));
    QVERIFY(!desk::requestIn({.fromServer = true, .requestBody = R"({"id":3,"method":"ping"})"}));
}

void RecordedTest::masksAreNeverSent()
{
    const json::Value params =
        parsed(R"({"arguments":{"keys":["[redacted]","b"],"note":"key [redacted] here","n":1}})");
    VERIFY_CONTAINS(desk::checkUnmasked(params).error().cause, "arguments.keys[0]");
    const desk::CallRequest call = desk::callFrom({.params = params}, {});
    QCOMPARE(call.arguments, parsed(R"({"keys":[null,"b"],"note":"key [redacted] here","n":1})"));
    QCOMPARE(call.absentSecrets().size(), 2);
}

MCPDESK_TEST(RecordedTest)
#include "RecordedTest.moc"

#include "app/net/Listener.h"
#include "tests/net/Wire.h"

#include <QPointer>
#include <QRandomGenerator>

using namespace mcpdesk;

class ListenerTest : public QObject {
    Q_OBJECT

private slots:
    void answersBesideIdleConnections();
    void streamsUntilTheReaderLeaves();
    void holdsItsPortAloneAndFreesIt();
    void refusesALargeBody();
    void readsRequestsHoweverTheyAreCut();
    void refusesWhatIsNoRequest_data();
    void refusesWhatIsNoRequest();
    void keepsAHeaderToOneLine();
    void answersWhatItLeavesOpen();
};

namespace {

/// Writes each piece once the one before has left, and reads until `end` has come.
QByteArray exchangeRaw(int port, const QByteArrayList &pieces, const QByteArray &end)
{
    QTcpSocket socket;
    socket.connectToHost(QHostAddress::LocalHost, port);
    socket.setSocketOption(QAbstractSocket::LowDelayOption, 1);
    for (const QByteArray &piece : pieces) {
        socket.write(piece);
        std::ignore = QTest::qWaitFor([&socket] { return socket.bytesToWrite() == 0; }, test::patienceMs);
        QCoreApplication::processEvents();
    }
    QByteArray answer;
    std::ignore = QTest::qWaitFor([&] { return (answer += socket.readAll()).endsWith(end); }, test::patienceMs);
    return answer;
}

} // namespace

void ListenerTest::answersBesideIdleConnections()
{
    net::Listener listener([](const net::Incoming &incoming, net::Reply *reply) {
        reply->send(201, {{"X-Seen", incoming.method + ' ' + incoming.url.query(QUrl::FullyEncoded).toUtf8()}},
                    incoming.body);
    });
    VERIFY_OK(listener.listen({}));
    std::array<QTcpSocket, 4> idle;
    for (QTcpSocket &socket : idle)
        socket.connectToHost(QHostAddress::LocalHost, listener.port());
    test::WireClient client;
    for (const QByteArray method : {"GET", "POST", "DELETE"}) {
        const QByteArray body = method == "POST" ? "hello" : "";
        const auto response = client.send({.method = method, .url = listener.url("/a?b=%26"), .body = body});
        VERIFY_OK(response);
        QCOMPARE(response->status, 201);
        QCOMPARE(response->headers.value("X-Seen"), method + " b=%26");
        QCOMPARE(response->body, body);
    }
}

void ListenerTest::streamsUntilTheReaderLeaves()
{
    QPointer<net::Reply> open;
    net::Listener listener([&open](const net::Incoming &incoming, net::Reply *reply) {
        reply->begin(200, {{"Content-Type", "text/event-stream"}});
        reply->write("data: 1\n\n");
        if (incoming.url.path() == u"/short")
            reply->end();
        else
            open = reply;
    });
    VERIFY_OK(listener.listen({}));
    test::WireClient client;
    QCOMPARE(client.send({.url = listener.url("/short")})->body, "data: 1\n\n");

    auto reader = std::make_unique<QObject>();
    client.http.stream({.url = listener.url("/long")}, reader.get(),
                       {.onData = [&reader](const QByteArray &) { reader.reset(); }, .onEnd = [](const Result<> &) {}});
    QTRY_VERIFY_WITH_TIMEOUT(!reader && !open, test::patienceMs);
}

void ListenerTest::holdsItsPortAloneAndFreesIt()
{
    auto first = std::make_unique<net::Listener>([](const net::Incoming &, net::Reply *reply) { reply->send(200); });
    VERIFY_OK(first->listen({}));
    const int port = first->port();
    test::WireClient client;
    VERIFY_OK(client.send({.url = first->url("/")}));

    net::Listener second([](const net::Incoming &, net::Reply *reply) { reply->send(202); });
    VERIFY_CONTAINS(second.listen({.port = port}).error().cause, "busy");
    QVERIFY(!second.listen({.host = "0.0.0.0"}));
    first.reset();
    VERIFY_OK(second.listen({.port = port}));
    // As a browser does, this client comes back on the connection that it kept.
    QCOMPARE(client.send({.url = second.url("/"), .repeatable = true})->status, 202);
}

void ListenerTest::refusesALargeBody()
{
    net::Listener listener([](const net::Incoming &, net::Reply *reply) { reply->send(200); });
    VERIFY_OK(listener.listen({.maxBodyBytes = 10}));
    QCOMPARE(test::WireClient().send({.method = "POST", .url = listener.url("/"), .body = "eleven byte"})->status, 413);
}

void ListenerTest::readsRequestsHoweverTheyAreCut()
{
    QByteArrayList seen;
    net::Listener listener([&seen](const net::Incoming &incoming, net::Reply *reply) {
        seen += incoming.method + ' ' + incoming.headers.value("X-Id") + ' ' + incoming.body;
        reply->send(200, {}, "done " + incoming.method);
    });
    VERIFY_OK(listener.listen({}));
    const QByteArray requests = "POST / HTTP/1.1\r\nX-Id: a%20b\r\nContent-Length: 5\r\n\r\nhello"
                                "HEAD / HTTP/1.1\r\nX-Id: 2\r\n\r\n"
                                "PUT / HTTP/1.1\r\nX-Id: 3\r\nTransfer-Encoding: chunked\r\n\r\n"
                                "2\r\nab\r\n3\r\ncde\r\n0\r\n\r\n";
    QRandomGenerator random(7);
    for (const int longest : {1000, 60, 20, 5}) {
        QByteArrayList pieces;
        for (qsizetype at = 0; at < requests.size(); at += pieces.last().size())
            pieces += requests.mid(at, 1 + random.bounded(longest));
        const QByteArray answers = exchangeRaw(listener.port(), pieces, "done PUT");
        QCOMPARE(std::exchange(seen, {}), QByteArrayList({"POST a%20b hello", "HEAD 2 ", "PUT 3 abcde"}));
        QCOMPARE(answers.count("HTTP/1.1 200 OK\r\n"), 3);
        QVERIFY(!answers.contains("done HEAD"));
    }
}

void ListenerTest::refusesWhatIsNoRequest_data()
{
    QTest::addColumn<QByteArray>("sent");
    QTest::addColumn<QByteArray>("status");
    const QByteArray post = "POST / HTTP/1.1\r\n";
    QTest::newRow("TLS") << QByteArray("\x16\x03\x01\r\n\r\n") << QByteArray("400");
    QTest::newRow("endless head") << post + "X: " + QByteArray(70'000, 'x') << QByteArray("400");
    QTest::newRow("two lengths") << post + "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab" << QByteArray("400");
    QTest::newRow("large chunks") << post + "Transfer-Encoding: chunked\r\n\r\n8\r\n12345678\r\n8\r\n12345678\r\n"
                                  << QByteArray("413");
    QTest::newRow("asks first") << post + "Expect: 100-continue\r\nContent-Length: 5\r\n\r\n" << QByteArray("100");
}

void ListenerTest::refusesWhatIsNoRequest()
{
    QFETCH(QByteArray, sent);
    QFETCH(QByteArray, status);
    net::Listener listener([](const net::Incoming &, net::Reply *reply) { reply->send(200); });
    VERIFY_OK(listener.listen({.maxBodyBytes = 10}));
    QCOMPARE(exchangeRaw(listener.port(), {sent}, "\r\n\r\n").left(12), "HTTP/1.1 " + status);
}

void ListenerTest::keepsAHeaderToOneLine()
{
    net::Listener listener([](const net::Incoming &, net::Reply *reply) {
        reply->send(200, {{"X-Said", "a\r\nSet-Cookie: b=c"}, {"X-Kept", "d"}});
    });
    VERIFY_OK(listener.listen({}));
    const auto response = test::WireClient().send({.url = listener.url("/")});
    VERIFY_OK(response);
    QVERIFY(!response->headers.has("Set-Cookie"));
    QCOMPARE(response->headers.value("X-Kept"), "d");
}

void ListenerTest::answersWhatItLeavesOpen()
{
    std::unique_ptr<net::Listener> listener;
    listener = std::make_unique<net::Listener>([&listener](const net::Incoming &, net::Reply *) { listener.reset(); });
    VERIFY_OK(listener->listen({}));
    const auto response = test::WireClient().send({.url = listener->url("/")});
    VERIFY_OK(response);
    QCOMPARE(response->status, 503);
}

MCPDESK_TEST(ListenerTest)
#include "ListenerTest.moc"

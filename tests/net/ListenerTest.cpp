#include "app/net/Listener.h"
#include "tests/net/Wire.h"

#include <QPointer>

using namespace mcpdesk;

class ListenerTest : public QObject {
    Q_OBJECT

private slots:
    void answersBesideIdleConnections();
    void streamsUntilTheReaderLeaves();
    void holdsItsPortAloneAndFreesIt();
    void refusesALargeBody();
};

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

MCPDESK_TEST(ListenerTest)
#include "ListenerTest.moc"

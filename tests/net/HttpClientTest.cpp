#include "tests/net/Wire.h"

using namespace mcpdesk;
using namespace std::chrono_literals;
using test::WireClient;
using test::wireReply;
using test::WireServer;

class HttpClientTest : public QObject {
    Q_OBJECT

private slots:
    void handsOverAnyStatusWithItsBody();
    void sendsAPostOnce();
    void repeatsOnlyWhatIsRepeatable();
    void knowsWhenNothingWasSent();
    void reportsACutReply();
    void timesOut();
    void followsRedirectsWithinTheOriginOnly();
    void keepsNoCookies();
    void refusesHeaderInjection();
    void openStreamsHoldUpNothing();
    void aWriteMayFollowAHangUpAtOnce();
    void aHandlerMayDestroyTheClient();
    void decompressesALargeReply();
    void unpacksEventsAsTheyCome();
    void refusesADamagedPacking();
    void recordsMaskedExchanges();
    void goesThroughAProxy();
};

void HttpClientTest::handsOverAnyStatusWithItsBody()
{
    for (const QByteArray headers :
         {"", "WWW-Authenticate: Bearer a=\"b\"\r\n", "WWW-Authenticate: Basic realm=\"r\"\r\n"}) {
        for (const int status : {200, 400, 401, 403, 404, 429, 500, 503}) {
            WireServer server(
                [&](const QByteArray &, QTcpSocket &socket) { socket.write(wireReply(status, headers, "body")); });
            const auto response =
                WireClient().send({.method = "POST", .url = server.url(), .headers = {{"Empty", {}}}, .body = "x"});
            VERIFY_OK(response);
            QCOMPARE(response->status, status);
            QCOMPARE(response->body, "body");
            QCOMPARE(server.requests.size(), 1);
            VERIFY_CONTAINS(server.requests[0], "Empty: \r\n");
        }
    }
}

void HttpClientTest::sendsAPostOnce()
{
    for (const QByteArray body : {"write", ""}) {
        for (const bool reused : {false, true}) {
            WireServer server([](const QByteArray &request, QTcpSocket &socket) {
                if (request.startsWith("GET"))
                    socket.write(wireReply(200));
                else
                    socket.close();
            });
            WireClient client;
            if (reused)
                VERIFY_OK(client.send({.url = server.url()}));
            const auto response = client.send({.method = "POST", .url = server.url(), .body = body});
            QVERIFY(!response && response.error().mayHaveRun);
            QCOMPARE(server.requests.size(), reused ? 2 : 1);
            QVERIFY(!client.traffic.find(response.error().exchange)->failure.isEmpty());
        }
    }
}

void HttpClientTest::repeatsOnlyWhatIsRepeatable()
{
    int count = 0;
    WireServer server([&count](const QByteArray &, QTcpSocket &socket) {
        if (++count == 2)
            socket.close();
        else
            socket.write(wireReply(200));
    });
    WireClient client;
    const net::Request read{.method = "POST", .url = server.url(), .body = "read", .repeatable = true};
    VERIFY_OK(client.send(read));
    VERIFY_OK(client.send(read));
    // Requests, since a later Qt also opens a connection on which it sends nothing.
    QCOMPARE(server.requests.size(), 3);
    QCOMPARE(client.traffic.exchanges().size(), 3);
}

void HttpClientTest::knowsWhenNothingWasSent()
{
    const QUrl closed = WireServer({}).url();
    const auto response = WireClient().send({.method = "POST", .url = closed, .body = "write"});
    QVERIFY(!response && !response.error().mayHaveRun);
    QCOMPARE(response.error().step, Step::Connect);
}

void HttpClientTest::reportsACutReply()
{
    for (const QByteArray framing : {"Content-Length: 9\r\n\r\nab", "Transfer-Encoding: chunked\r\n\r\n2\r\nab\r\n"}) {
        const WireServer server([&framing](const QByteArray &, QTcpSocket &socket) {
            socket.write("HTTP/1.1 200 OK\r\n" + framing);
            socket.close();
        });
        const auto response = WireClient().send({.method = "POST", .url = server.url(), .body = "write"});
        QVERIFY(!response && response.error().mayHaveRun);
    }
}

void HttpClientTest::timesOut()
{
    const WireServer server([](const QByteArray &, QTcpSocket &) {});
    const auto response = WireClient().send({.url = server.url(), .timeout = 50ms});
    QVERIFY(!response);
    QCOMPARE(response.error().kind, Error::Kind::Timeout);
}

void HttpClientTest::followsRedirectsWithinTheOriginOnly()
{
    const WireServer other([](const QByteArray &, QTcpSocket &socket) { socket.write(wireReply(200)); });
    const QHash<QByteArray, QByteArray> replies{
        {"/here", wireReply(307, "Location: /end\r\n", "moved")},
        {"/away", wireReply(307, "Location: " + other.url().toEncoded() + "\r\n")},
        {"/done", wireReply(303, "Location: /end\r\n")},
        {"/loop", wireReply(308, "Location: /loop\r\n")},
        {"/end", wireReply(200, {}, "end")}};
    const WireServer server(
        [&](const QByteArray &request, QTcpSocket &socket) { socket.write(replies[request.split(' ')[1]]); });
    WireClient client;
    const auto post = [&](const QString &path) {
        return client.send({.method = "POST", .url = server.url(path), .headers = {{"X-Key", "k"}}, .body = "write"});
    };
    QCOMPARE(post("/here")->body, "end");
    QVERIFY(server.requests[1].contains("X-Key: k") && server.requests[1].endsWith("write"));
    QVERIFY(!post("/away").error().mayHaveRun);
    QCOMPARE(other.connections, 0);
    QVERIFY(post("/done").error().mayHaveRun);
    VERIFY_CONTAINS(post("/loop").error().cause, "more than 5");
    QCOMPARE(client.send({.url = server.url("/away"), .followRedirects = false})->status, 307);
}

void HttpClientTest::keepsNoCookies()
{
    const WireServer server(
        [](const QByteArray &, QTcpSocket &socket) { socket.write(wireReply(200, "Set-Cookie: a=1\r\n")); });
    WireClient client;
    QCOMPARE(client.send({.url = server.url()})->headers.value("set-cookie"), "a=1");
    VERIFY_OK(client.send({.url = server.url(), .repeatable = true}));
    QVERIFY(!server.requests[1].contains("a=1"));
    QCOMPARE(server.connections, 1);
}

void HttpClientTest::refusesHeaderInjection()
{
    const WireServer server({});
    for (const net::Header &header : net::Headers{{"A", "b\r\nC: d"}, {"A: b", "c"}, {"", "c"}})
        QCOMPARE(WireClient().send({.url = server.url(), .headers = {header}}).error().kind, Error::Kind::Usage);
    QCOMPARE(server.connections, 0);
}

void HttpClientTest::openStreamsHoldUpNothing()
{
    int closed = 0;
    const WireServer server([&closed](const QByteArray &, QTcpSocket &socket) {
        connect(&socket, &QTcpSocket::disconnected, [&closed] { ++closed; });
        socket.write("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\nid: 1\ndata: hello\n\n");
    });
    WireClient client;
    auto context = std::make_unique<QObject>();
    int received = 0;
    for (int count = 0; count < 10; ++count) {
        client.http.stream(
            {.url = server.url(), .timeout = 0ms}, context.get(),
            {.onData = [&received](const QByteArray &) { ++received; }, .onEnd = [](const Result<> &) {}});
    }
    QTRY_COMPARE_WITH_TIMEOUT(received, 10, test::patienceMs);
    QCOMPARE(client.traffic.exchanges().last().events.value(0).data, "hello");
    context.reset();
    QTRY_COMPARE_WITH_TIMEOUT(closed, 10, test::patienceMs);
}

void HttpClientTest::aWriteMayFollowAHangUpAtOnce()
{
    std::function<void()> hangUpAndWrite;
    const WireServer server([&hangUpAndWrite](const QByteArray &request, QTcpSocket &socket) {
        socket.write(wireReply(200));
        socket.flush();
        if (request.endsWith("left"))
            hangUpAndWrite();
    });
    WireClient client;
    // It is a race between the reply and the hang-up.
    for (int round = 0; round < 50; ++round) {
        VERIFY_OK(test::await<net::Response>([&](QObject *context, const Callback<net::Response> &done) {
            auto *reader = new QObject(context);
            hangUpAndWrite = [&, reader, context, done] {
                client.http.send({.method = "POST", .url = server.url(), .body = "write"}, context, done);
                delete reader;
            };
            client.http.send({.method = "POST", .url = server.url(), .body = "left"}, reader, [](const auto &) {});
        }));
    }
}

void HttpClientTest::aHandlerMayDestroyTheClient()
{
    const WireServer server([](const QByteArray &, QTcpSocket &socket) { socket.write(wireReply(200, {}, "body")); });
    auto client = std::make_unique<WireClient>();
    client->http.stream({.url = server.url()}, this,
                        {.onHead = [&client](const net::Response &) { client.reset(); },
                         .onEnd = [](const Result<> &) { QFAIL("The client is gone."); }});
    QTRY_VERIFY_WITH_TIMEOUT(!client, test::patienceMs);
}

void HttpClientTest::decompressesALargeReply()
{
    const QByteArray body(20'000'000, 'a');
    const WireServer server([&body](const QByteArray &, QTcpSocket &socket) {
        socket.write(wireReply(200, "Content-Encoding: deflate\r\n", qCompress(body).mid(4)));
    });
    WireClient client;
    const auto response = client.send({.url = server.url()});
    VERIFY_OK(response);
    QVERIFY(response->body == body);
    VERIFY_CONTAINS(server.requests.last().toLower(), "accept-encoding: gzip\r\n");
    QCOMPARE(client.traffic.exchanges().last().responseSize, body.size());
    QVERIFY(client.traffic.exchanges().last().responseBody.size() <= net::maxKeptBodyBytes);
}

void HttpClientTest::unpacksEventsAsTheyCome()
{
    // From Node.js: gzip of "data: 1\n\n", flushed but not ended.
    const QByteArray flushed = QByteArray::fromHex("1f8b08000000000000034a492c49b45230e4e202000000ffff");
    const WireServer server([&flushed](const QByteArray &, QTcpSocket &socket) {
        socket.write("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nContent-Encoding: gzip\r\n\r\n" + flushed);
    });
    WireClient client;
    QByteArray seen;
    QObject reader;
    client.http.stream(
        {.url = server.url()}, &reader,
        {.onData = [&seen](const QByteArray &bytes) { seen += bytes; }, .onEnd = [](const Result<> &) {}});
    QTRY_COMPARE_WITH_TIMEOUT(seen, "data: 1\n\n", test::patienceMs);
}

void HttpClientTest::refusesADamagedPacking()
{
    const WireServer server([](const QByteArray &, QTcpSocket &socket) {
        socket.write(wireReply(200, "Content-Encoding: gzip\r\n", "plain text"));
    });
    const auto response = WireClient().send({.method = "POST", .url = server.url(), .body = "x"});
    QVERIFY(!response && response.error().mayHaveRun);
    VERIFY_CONTAINS(response.error().cause, "compressed reply is damaged");
}

void HttpClientTest::recordsMaskedExchanges()
{
    const WireServer server([](const QByteArray &, QTcpSocket &socket) {
        socket.write(wireReply(404, "Mcp-Session-Id: session-1234\r\n", "no session-1234"));
    });
    WireClient client;
    const auto response = client.send({.method = "POST",
                                       .url = server.url("/?access_token=1"),
                                       .headers = {{"Authorization", "Bearer t"}},
                                       .body = R"({"method":"tools/call","params":{"name":"add","password":"p"}})"});
    const net::Exchange *exchange = client.traffic.find(response->exchange);
    QCOMPARE(exchange->summary(), "tools/call add");
    QCOMPARE(exchange->url.query(), "access_token=[redacted]");
    QCOMPARE(exchange->requestHeaders.value("Authorization"), "Bearer [redacted]");
    VERIFY_CONTAINS(exchange->requestBody, R"("password":"[redacted]")");
    QCOMPARE(exchange->responseBody, "no [redacted]");
}

void HttpClientTest::goesThroughAProxy()
{
    const WireServer target({});
    const WireServer proxy([](const QByteArray &request, QTcpSocket &socket) {
        socket.write(request.contains(QByteArray("me:pw").toBase64())
                         ? wireReply(200, {}, "proxied")
                         : wireReply(407, "Proxy-Authenticate: Basic realm=\"r\"\r\n"));
    });
    net::Route route{.proxy = net::Route::Proxy::Custom, .proxyUrl = proxy.url()};
    const net::Request request{.method = "POST", .url = target.url("/mcp"), .body = "write"};
    const auto refused = WireClient(route).send(request);
    QVERIFY(!refused && !refused.error().mayHaveRun);
    VERIFY_CONTAINS(refused.error().cause, "proxy");

    route.proxyUrl.setUserInfo("me:pw");
    const auto response = WireClient(route).send(request);
    VERIFY_OK(response);
    QCOMPARE(response->body, "proxied");
    QVERIFY(proxy.requests.last().startsWith("POST " + request.url.toEncoded()));
}

MCPDESK_TEST(HttpClientTest)
#include "HttpClientTest.moc"

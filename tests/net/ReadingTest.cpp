#include "app/net/Address.h"
#include "app/net/Challenge.h"
#include "app/net/Sse.h"
#include "app/net/Traffic.h"
#include "app/secrets/Redactor.h"
#include "tests/harness/Test.h"

#include <QRandomGenerator>

using namespace mcpdesk;
using namespace std::chrono_literals;

/// The parts of net/ that touch no socket.
class ReadingTest : public QObject {
    Q_OBJECT

private slots:
    void readsEventsHoweverTheyAreSplit();
    void refusesAnEndlessEvent();
    void readsChallenges();
    void readsRetryAfter();
    void guardsWhereAServerMaySendUs();
    void boundsTheLog();
};

void ReadingTest::readsEventsHoweverTheyAreSplit()
{
    const QByteArray stream = "\xEF\xBB\xBF"
                              "data: a\r\ndata:  é\r\n\r\n: comment\nevent: x\rid: 7\rdata\r\r"
                              "retry: 500\nretry: 1x\nid: 8\n\nid: 9\ndata: unfinished\n";
    const QList<net::SseEvent> expected{{"message", {}, "a\n é"}, {"x", "7", ""}};
    QRandomGenerator random(3);
    for (int round = 0; round < 200; ++round) {
        net::SseParser parser;
        QList<net::SseEvent> events;
        for (qsizetype at = 0, size = 0; at < stream.size(); at += size) {
            size = random.bounded(round + 2);
            events += *parser.feed(stream.mid(at, size));
        }
        QCOMPARE(events, expected);
        QCOMPARE(parser.lastEventId(), "8");
        QVERIFY(parser.retry() == 500ms);
    }
}

void ReadingTest::refusesAnEndlessEvent()
{
    net::SseParser parser;
    const QByteArray piece(1 << 20, 'a');
    qsizetype fed = 0;
    while (parser.feed(piece))
        fed += piece.size();
    QCOMPARE(fed, net::maxMessageBytes);
}

void ReadingTest::readsChallenges()
{
    const QList<net::Challenge> expected{
        {"negotiate", {}},
        {"basic", {{"realm", "a, \"b\""}}},
        {"bearer", {{"error", "invalid_token"}, {"url", "https://h/?a=b"}, {"scope", ""}}},
        {"dpop", {}}};
    QCOMPARE(
        net::parseChallenges(
            R"(Negotiate abc==, Basic realm="a, \"b\"",Bearer Error = invalid_token url=https://h/?a=b, scope="", DPoP)"),
        expected);
    QRandomGenerator random(5);
    for (int round = 0; round < 2000; ++round) {
        QByteArray header;
        for (int count = 0; count < 12; ++count)
            header += "a =,\"\\"[random.bounded(6)];
        for (const net::Challenge &challenge : net::parseChallenges(header))
            QVERIFY(!challenge.scheme.isEmpty());
    }
}

void ReadingTest::readsRetryAfter()
{
    const auto wait = [](const net::Header &header) { return net::Response{.headers = {header}}.retryAfter(); };
    QVERIFY(wait({"Retry-After", "60"}) == 60s);
    QVERIFY(wait({"X-Retry-After", "7"}) == 7s);
    QVERIFY(wait({"Retry-After", "Sun, 06 Nov 1994 08:49:37 GMT"}) == 0s);
    QVERIFY(!wait({"Retry-After", "soon"}));
}

void ReadingTest::guardsWhereAServerMaySendUs()
{
    const auto place = [](const char *url, const QStringList &addresses = {}) {
        net::Place made{QUrl(url), {}};
        for (const QString &address : addresses)
            made.addresses += QHostAddress(address);
        return made;
    };
    const auto allows = [](const net::Place &server, const net::Place &target, bool allowPrivate = false) {
        return net::checkSteering(server, target, allowPrivate, Step::Token).has_value();
    };
    const net::Place open = place("https://mcp.example", {"203.0.113.1"});
    const net::Place office = place("http://mcp.example", {"10.0.0.1"});
    const net::Place local = place("http://localhost:1");
    const QList<net::Place> inside{place("https://localhost"),
                                   place("https://a.localhost"),
                                   place("https://0x7f.1"),
                                   place("https://0.0.0.0"),
                                   place("https://[::1]"),
                                   place("https://[::ffff:10.0.0.1]"),
                                   place("https://[64:ff9b::a00:1]"),
                                   place("https://[fd00::1]"),
                                   place("http://192.168.1.1"),
                                   place("https://as.example", {"203.0.113.2", "172.16.0.1"})};
    for (const net::Place &target : inside)
        QVERIFY2(!allows(open, target) && allows(open, target, true) && allows(office, target) && allows(local, target),
                 target.url.toEncoded());
    for (const net::Place &server : {open, office, local}) {
        QVERIFY(allows(server, place("https://as.example", {"2001:db8::1"})));
        QVERIFY(allows(server, place("https://behind-a-proxy.example")));
        QVERIFY(!allows(server, place("http://as.example", {"203.0.113.2"})));
        QVERIFY(!allows(server, place("https://169.254.1.1")) && !allows(server, place("https://[fe80::1]")));
        QVERIFY(!allows(server, place("file:///a"), true));
    }
}

void ReadingTest::boundsTheLog()
{
    secrets::Redactor redactor;
    redactor.remember("a-secret-across-the-cut");
    net::TrafficLog log(redactor);
    const ExchangeId first =
        log.begin({.requestBody = QByteArray(net::maxKeptBodyBytes - 10, ' ') + "a-secret-across-the-cut"});
    QVERIFY(log.find(first)->requestBody.trimmed().isEmpty());
    for (int count = 0; count < net::maxKeptEvents + 2; ++count)
        log.addEvent(first, {.data = "x"});
    QCOMPARE(log.find(first)->droppedEvents, 2);
    for (int count = 0; count < net::maxKeptExchanges; ++count)
        log.begin({});
    QCOMPARE(log.exchanges().size(), net::maxKeptExchanges);
    QVERIFY(!log.find(first));
}

MCPDESK_TEST(ReadingTest)
#include "ReadingTest.moc"

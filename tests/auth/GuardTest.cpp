#include "app/auth/GuardedHttp.h"
#include "app/base/Async.h"
#include "tests/auth/MockServer.h"
#include "tests/auth/Rig.h"

using namespace mcpdesk;

/// DNS answers that change between the address guard's look and the connection.
class GuardTest : public QObject {
    Q_OBJECT

private slots:
    void connectsToTheAddressesThatItJudged();
    void aPublicServerCannotTurnPrivate();
};

namespace {

/// A server whose names, which no real DNS knows, are resolved from `answers`.
struct Guarded {
    explicit Guarded(const QString &server)
        : http(traffic, {.url = QUrl(server), .route = {.proxy = net::Route::Proxy::None}})
    {
        http.setResolver([this](const QString &host, QObject *context, auto done) {
            QList<QHostAddress> addresses;
            for (const QString &address : answers.value(host))
                addresses += QHostAddress(address);
            deliver(context, done, addresses);
        });
    }

    Result<net::Response> post(const QUrl &url)
    {
        return test::await<net::Response>(
            [&](auto... rest) { http.send({.method = "POST", .url = url, .body = "once"}, rest...); });
    }

    /// Connects to nothing.
    Result<> check(const QString &url)
    {
        return test::await([&](auto... rest) { http.check(QUrl(url), Step::Token, rest...); });
    }

    QHash<QString, QStringList> answers;
    secrets::Redactor redactor;
    net::TrafficLog traffic{redactor};
    auth::GuardedHttp http;
};

} // namespace

void GuardTest::connectsToTheAddressesThatItJudged()
{
    const test::MockServer server;
    Guarded guarded(server.url().toString());
    QUrl target = server.resourceUrl("/pinned");
    target.setHost("issuer.invalid");

    // The server listens on the second alone.
    guarded.answers["issuer.invalid"] = QStringList{"127.0.0.2", "127.0.0.1"};
    VERIFY_OK(guarded.post(target));
    QCOMPARE(server.seen("/pinned").size(), 1);
    QCOMPARE(server.seen("/pinned").first().incoming.headers.value("Host"), target.authority().toUtf8());

    guarded.answers.clear();
    target.setScheme("https");
    VERIFY_FAILS(guarded.post(target), "issuer.invalid was not found");
}

void GuardTest::aPublicServerCannotTurnPrivate()
{
    Guarded local("https://mcp.invalid/mcp");
    local.answers["mcp.invalid"] = QStringList{"127.0.0.1"};
    VERIFY_OK(local.check("http://127.0.0.1/token"));

    Guarded turncoat("https://mcp.invalid/mcp");
    turncoat.answers["mcp.invalid"] = QStringList{"203.0.113.7"};
    turncoat.http.locateServer();
    turncoat.answers = local.answers;
    VERIFY_FAILS(turncoat.check("http://127.0.0.1/token"), "private, loopback or link-local");
}

MCPDESK_TEST(GuardTest)
#include "GuardTest.moc"

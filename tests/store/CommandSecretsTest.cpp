#include "app/secrets/Span.h"
#include "app/store/ServerSecrets.h"
#include "tests/harness/Test.h"
#include "tests/secrets/Planted.h"

using namespace mcpdesk;

class CommandSecretsTest : public QObject {
    Q_OBJECT

private slots:
    void movesCredentialsOutOfAddresses();
    void leavesOrdinaryCommandsAlone();
    void restoresOnlyWhatWasNotEdited();
    void restoresWhatTheFirstReleaseMasked();
};

void CommandSecretsTest::movesCredentialsOutOfAddresses()
{
    QRandomGenerator random(1);
    for (const char *form :
         {"stdio:npx shop-mcp «sk_live_|alnum|24»", "stdio:npx shop-mcp «|alnum|32»", "stdio:db -p «|alnum|12»",
          "stdio:mysql-mcp «-p|alnum|12»", "stdio:db --dsn 'app:«|alnum|12»@tcp(db:3306)/shop'",
          "stdio:db --connection-string 'Server=db;Pwd=«|alnum|12»;Uid=sa'",
          "stdio:db postgres://app:«|letters|6»/«|alnum|6»@db/shop", "stdio:bridge -u ada:«|alnum|12»",
          "stdio:bridge --header 'Authorization: Bearer «|alnum|32»'", "stdio:shop --license=«|alnum|32»",
          "stdio:docker run -e SHOP=«|alnum|32» shop", "https://shop.example/mcp?code=«|base64url|54»",
          "https://shop.example/mcp?k=«|hex|32»&v=2", "stdio:bridge https://shop.example/mcp?k=«|hex|32»"}) {
        const test::Planted planted = test::plant({{}, form}, random);
        const store::Server server = *store::parseAddress(planted.text);
        const store::SeparatedServer parts = store::separateSecrets(server);
        for (const QByteArray &secret : planted.secrets) {
            QVERIFY2(!parts.server.address().contains(secret), planted.text);
            QVERIFY2(parts.values.join(' ').contains(secret), planted.text);
        }
        QVERIFY2(store::restoreSecrets(parts.server, parts.secrets) == server, planted.text);
    }
}

void CommandSecretsTest::leavesOrdinaryCommandsAlone()
{
    for (const char *address :
         {"stdio:npx -y -p @modelcontextprotocol/server-everything@2026.1.4 mcp-server-everything",
          "stdio:docker run -p 8080:80/tcp -u 1000:1000 -e GITHUB_TOKEN ghcr.io/github/github-mcp-server:v0.20.1",
          "stdio:uvx -p python3.12 awslabs.aws-documentation-mcp-server",
          "stdio:node /tmp/build-Xk29fLq0Zp/dist/index.js -port 80",
          "stdio:shop --project-ref kqzvhxwjtrbnmdlcpfgs 7d0c6f1e-52aa-4b0e-9a53-1f6c2e8d4b70",
          "https://shop.example/mcp?project_ref=kqzvhxwjtrbnmdlcpfgs&code=summer2026discount"}) {
        const store::Server server = *store::parseAddress(address);
        QCOMPARE(server.shownAddress(), server.address());
    }
}

void CommandSecretsTest::restoresOnlyWhatWasNotEdited()
{
    store::SeparatedServer parts = store::separateSecrets({.url = QUrl("https://shop.example/mcp?api_key=1&debug=1")});
    parts.server.url.setQuery(parts.server.url.query().remove("&debug=1"));
    QVERIFY(store::holdsMask(store::restoreSecrets(parts.server, parts.secrets)));
    parts.server.headers = {{"X-Tenant", ""}, {"Accept", "text/plain", false}};
    QCOMPARE(store::separatedParts(parts.server),
             QStringList({"X-Tenant", "a part of its address (https://shop.example/mcp?api_key=[redacted])"}));
}

void CommandSecretsTest::restoresWhatTheFirstReleaseMasked()
{
    const QStringList whole{"db", "Server=db;Password=orange;Uid=sa", "-p", "Orange2468"};
    const json::Value secrets = json::Value::object({{"command", whole}});
    QCOMPARE(store::restoreSecrets({.command = {"db", "Server=db;Password=[redacted]", "-p", "Orange2468"}}, secrets)
                 .command,
             whole);
    QVERIFY(store::holdsMask(
        store::restoreSecrets({.command = {"db", "Server=other;Password=[redacted]", "-p", "Orange2468"}}, secrets)));
}

MCPDESK_TEST(CommandSecretsTest)
#include "CommandSecretsTest.moc"

#include "app/store/Database.h"
#include "app/store/History.h"
#include "app/store/Notes.h"
#include "app/store/ServerSecrets.h"
#include "tests/harness/Test.h"

#include <QRandomGenerator>
#include <QTemporaryDir>
#include <QUuid>
#include <sqlite3.h>

using namespace mcpdesk;

class PathSecretsTest : public QObject {
    Q_OBJECT

private slots:
    void masksRandomKeysAndBringsThemBack();
    void leavesNamesAndIdsAlone();
    void opensAServerSavedWithItsPathInTheClear();
};

namespace {

constexpr auto keyedAddress = "https://example.test/s/5f2b9c0e7a1d4e6f8b3c2a9d0e1f4b7c/mcp";

} // namespace

void PathSecretsTest::masksRandomKeysAndBringsThemBack()
{
    QRandomGenerator random(7);
    for (int round = 0; round < 50; ++round) {
        QByteArray bytes;
        while (bytes.size() < 24)
            bytes += static_cast<char>(random.bounded(256));
        const QByteArray uuid = QUuid::fromRfc4122(bytes.first(16)).toByteArray(QUuid::WithoutBraces);
        for (const QString key : {uuid, (uuid + ':' + uuid).toBase64(), QByteArray("fc-" + bytes.first(16).toHex()),
                                  QByteArray("sk-ak-" + bytes.toBase64(QByteArray::Base64UrlEncoding))}) {
            for (const QString form :
                 {"https://example.test/api/%1/mcp?x=1", "stdio:npx mcp-remote https://example.test/%1"}) {
                const store::Server server = *store::parseAddress(form.arg(key));
                QCOMPARE(server.shownAddress().remove(u'\'').remove(u'"'), form.arg("[redacted]"));
                QVERIFY(server.secretValues().contains(key));
                const store::SeparatedServer parts = store::separateSecrets(server);
                QVERIFY(store::restoreSecrets(parts.server, parts.secrets) == server);
            }
        }
    }
}

void PathSecretsTest::leavesNamesAndIdsAlone()
{
    for (const char *path :
         {"mcp/paperclip", "@smithery-ai/server-sequential-thinking/mcp", "GetUserProfileByEmailAddress",
          "SalesforceConnector2024", "my-server-v2-2024-01-15-prod", "v1alpha1/sse", "auth/authorization-server",
          "modelcontextprotocol/typescript-sdk", "orgs/7d0c6f1e-52aa-4b0e-9a53-1f6c2e8d4b70/mcp",
          "Projects/5f2b9c0e7a1d4e6f8b3c2a9d/mcp"}) {
        const QString address = QString("https://example.test/") + path;
        QCOMPARE(store::parseAddress(address)->shownAddress(), address);
    }
}

void PathSecretsTest::opensAServerSavedWithItsPathInTheClear()
{
    const QString whole = keyedAddress + QString("?api_key=SECRET");
    const store::Server saved{.url = QUrl(keyedAddress + QString("?api_key=[redacted]"))};
    QCOMPARE(store::restoreSecrets(saved, json::Value::object({{"url", whole}})).url, QUrl(whole));
}

MCPDESK_TEST(PathSecretsTest)
#include "PathSecretsTest.moc"

#include "app/secrets/Redactor.h"
#include "app/secrets/LineMasker.h"
#include "tests/harness/Test.h"
#include "tests/secrets/Planted.h"

#include <QRandomGenerator>

using namespace mcpdesk;
using secrets::Redactor;

class RedactorTest : public QObject {
    Q_OBJECT

private slots:
    void masksValuesByTheirPlace();
    void leavesInnocentTextAlone();
    void huntsShortSecretsAsWordsOnly();
    void masksAnySecretInAnyEncoding();
    void keepsJsonValid();
    void masksChosenFields();
    void forgetsTheOldestArguments();
    void huntsOnlySettingsThatAreCredentials();
    void masksALogLineByLine();
    void masksHeaders();
    void masksUrls();
    void forgetsOnlyTheOldestOfASeries();
};

void RedactorTest::masksValuesByTheirPlace()
{
    const QList<std::pair<QByteArray, QByteArray>> cases{
        {R"({"access_token": "a\"b","expires_in":1.10})", R"({"access_token": "[redacted]","expires_in":1.10})"},
        {R"({"t":"{\"refreshToken\":\"a\\\"b\",\"n\":1}"})", R"({"t":"{\"refreshToken\":\"[redacted]\",\"n\":1}"})"},
        {R"({"password":"cut sho)", R"({"password":"[redacted])"},
        {R"({"env":{"GITHUB_TOKEN":"ghp_0123456789abcdef"}})", R"({"env":{"GITHUB_TOKEN":"[redacted]"}})"},
        {R"({"code":"x1y2z3w4","code_verifier":"v"})", R"({"code":"[redacted]","code_verifier":"[redacted]"})"},
        {"grant_type=authorization_code&code=test-code&client_id=me",
         "grant_type=authorization_code&code=[redacted]&client_id=me"},
        {"token=t&token_type_hint=refresh_token", "token=[redacted]&token_type_hint=refresh_token"},
        {"see https://me:pw@host/cb?code=abc123&state=s now",
         "see https://me:[redacted]@host/cb?code=[redacted]&state=s now"},
        {"data: /message?sessionId=1", "data: /message?sessionId=[redacted]"},
        {"sent Bearer abcdefgh12345678.", "sent Bearer [redacted]."},
    };
    for (const auto &[text, masked] : cases) {
        QCOMPARE(Redactor().redact(text), masked);
        QCOMPARE(Redactor().redact(masked), masked);
    }
}

void RedactorTest::leavesInnocentTextAlone()
{
    Redactor redactor;
    redactor.remember("1");
    redactor.remember("true");
    redactor.rememberIfLong("production");
    for (const QByteArray text :
         {R"({"error":{"code":-32602},"ok":true,"n":1,"env":"production"})",
          R"({"code":"RATE_LIMITED","redirect_uri":"x"})", R"x({"code":"print(1234567890)"})x",
          R"({"password":{"type":"string"},"progressToken":"0123456789abcdef0"})",
          R"({"token":"ETH","token_endpoint":"https://h:8/token","apiKey":"${KEY}"})", "https://h/?code=US&state=CA",
          R"(Bearer resource_metadata="http://127.0.0.1:1/x", error="invalid_token")", "exit code=1", ":", "\":", "%",
          "\\"})
        QCOMPARE(redactor.redact(text), text);
}

void RedactorTest::huntsShortSecretsAsWordsOnly()
{
    Redactor redactor;
    redactor.remember("nice");
    QCOMPARE(redactor.redact(QByteArray(R"(nice venice nicer a\nnice)")), R"([redacted] venice nicer a\n[redacted])");
}

void RedactorTest::masksAnySecretInAnyEncoding()
{
    QRandomGenerator random(7);
    const QStringList alphabet{"a", "Z", "n", "u", "7", "+", "/", "=", " ", "\"", "\\", "%", "&", "é", "😀", "\n"};
    const auto quoted = [](const QByteArray &text) { return json::print(QString::fromUtf8(text)); };
    for (int round = 0; round < 300; ++round) {
        QString text = "Qx";
        for (int count = 0; count < 12; ++count)
            text += alphabet[random.bounded(int(alphabet.size()))];
        const QByteArray secret = (text += "xQ").toUtf8();
        QByteArray escaped;
        for (const QChar unit : std::as_const(text))
            escaped += "\\u" + QByteArray::number(unit.unicode(), 16).rightJustified(4, '0');
        Redactor redactor;
        redactor.remember(secret);

        for (const QByteArray &form :
             {secret, escaped, secret.toPercentEncoding(), secret.toPercentEncoding().toPercentEncoding(),
              secret.toPercentEncoding().replace("%20", "+")})
            QCOMPARE(redactor.redact(QByteArray("<" + form + ">")), "<[redacted]>");
        QCOMPARE(redactor.redact(quoted(quoted(secret))), quoted(quoted("[redacted]")));
        for (const QByteArray user : {"", "a:", "ab:", "abc:"}) {
            const QByteArray masked = redactor.redact((user + secret).toBase64());
            QVERIFY2(masked.contains("[redacted]") && masked.size() < 20, masked);
        }
    }
}

void RedactorTest::keepsJsonValid()
{
    Redactor redactor;
    redactor.remember("12345678");
    redactor.remember("nightingale");
    QCOMPARE(redactor.redact(test::parsed(R"({"z":1.10,"pin":12345678,"s":"12345678","e":"\nightingale"})")),
             test::parsed(R"({"z":1.10,"pin":"[redacted]","s":"[redacted]","e":"[redacted]"})"));
}

void RedactorTest::masksChosenFields()
{
    Redactor redactor;
    for (const char *value : {"1", R"("a")", R"(["]",{}])"})
        redactor.rememberField("pin", test::parsed(value));
    QCOMPARE(redactor.redact(QByteArray(R"([{"pin":1},{"pin": "a"},{"pin":[ "]", {} ],"x":"pin"}])")),
             R"([{"pin":"[redacted]"},{"pin": "[redacted]"},{"pin":"[redacted]","x":"pin"}])");
    // The name alone is no secret, for this server or another.
    const QByteArray others = R"([{"pin":12},{"pin":"ab"},{"pin":{"writeOnly":true}},{"n":1}])";
    QCOMPARE(redactor.redact(others), others);
}

void RedactorTest::forgetsTheOldestArguments()
{
    Redactor redactor;
    for (int index = 0; index <= secrets::maxArgumentSecrets; ++index)
        redactor.rememberField("phrase", "phrase-" + QString::number(index) + "-x");
    QCOMPARE(redactor.redact(QByteArray("phrase-0-x phrase-1-x")), "phrase-0-x [redacted]");
}

void RedactorTest::huntsOnlySettingsThatAreCredentials()
{
    using Settings = QList<std::pair<QString, QString>>;
    const QString random = QString("kQ7xZ2vR9t") + "Lw4Hn8Bc3J";
    for (const auto &[name, value] : Settings{{"DB_PASS", "orders"},
                                              {"X-Api-Key", "abcd"},
                                              {"VAULT_SECRET_ID", "abcd"},
                                              {"X-Access", "Bearer abcd"},
                                              {"X-Tenant", random}})
        QVERIFY2(Redactor::isCredential(name, value), qPrintable(name));
    for (const auto &[name, value] : Settings{{"PGDATABASE", "orders"},
                                              {"X-Tenant", "acme"},
                                              {"NODE_ENV", "production"},
                                              {"PGHOST", "db.c9akciq32.rds.example"},
                                              {"PROJECT_ID", random},
                                              {"DATA", "/srv/projects/site"},
                                              {"PASSWORD_FILE", "/run/db"},
                                              {"JIRA_PROJECT_KEY", "SHOP"}})
        QVERIFY2(!Redactor::isCredential(name, value), qPrintable(name));
}

void RedactorTest::masksALogLineByLine()
{
    QRandomGenerator random(1);
    const test::Shape log{
        {},
        "- name: DB_PASSWORD\n  value: «|hex|16»\n-----BEGIN «PRIVATE» KEY-----\n«|base64|64»\n«|base64|64»\n"
        "«|base64|64»\n«|base64|10»==\n-----END «PRIVATE» KEY-----\nListening"};
    secrets::LineMasker masker;
    QStringList lines;
    for (const QByteArray &line : test::plant(log, random).text.split('\n'))
        lines += masker.masked(line, Redactor());
    QCOMPARE(lines.first(2), QStringList({"- name: DB_PASSWORD", "  value: [redacted]"}));
    QCOMPARE(lines.sliced(3, 4), QStringList(4, secrets::mask));
    QVERIFY(lines[2].contains("BEGIN") && lines[7].contains("END") && lines[8] == u"Listening");
}

void RedactorTest::masksHeaders()
{
    Redactor redactor;
    redactor.rememberHeader("X-Tenant", "Bearer tenant-value");
    QCOMPARE(redactor.redactHeader("authorization", "Bearer x"), "Bearer [redacted]");
    QCOMPARE(redactor.redactHeader("Authorization", "two words"), "[redacted]");
    QCOMPARE(redactor.redactHeader("x-tenant", "1"), "[redacted]");
    QCOMPARE(redactor.redactHeader("X-Api-Key", "1"), "[redacted]");
    QCOMPARE(redactor.redactHeader("Mcp-Session-Id", "1"), "[redacted]");
    QCOMPARE(redactor.redactHeader("Cookie", "a=1; b=2"), "a=[redacted]; b=[redacted]");
    QCOMPARE(redactor.redactHeader("Set-Cookie", "a=1; Path=/\nb=2"), "a=[redacted]; Path=/\nb=[redacted]");
    QCOMPARE(redactor.redactHeader("X-Echo", "got tenant-value"), "got [redacted]");
    QCOMPARE(redactor.redactHeader("Idempotency-Key", "1"), "1");
    QCOMPARE(redactor.redactHeader("WWW-Authenticate", "Bearer scope=\"a\""), "Bearer scope=\"a\"");
}

void RedactorTest::masksUrls()
{
    Redactor redactor;
    redactor.remember("path-secret");
    QCOMPARE(redactor.redact(QUrl("https://me:pw@h/path-secret/mcp?api_key=1&a=%26#access_token=2")),
             QUrl("https://me:%5Bredacted%5D@h/[redacted]/mcp?api_key=[redacted]&a=%26#access_token=[redacted]"));
    QCOMPARE(redactor.redact(QUrl("http://h:1/a%20b?c=d?e")), QUrl("http://h:1/a%20b?c=d?e"));
}

void RedactorTest::forgetsOnlyTheOldestOfASeries()
{
    Redactor redactor;
    redactor.remember("lasting-secret");
    for (int index = 0; index <= secrets::maxSeries; ++index)
        redactor.rememberInSeries("grant", "token-" + QByteArray::number(index) + "-x");
    QCOMPARE(redactor.redact(QByteArray("lasting-secret token-0-x token-1-x")), "[redacted] token-0-x [redacted]");
}

MCPDESK_TEST(RedactorTest)
#include "RedactorTest.moc"

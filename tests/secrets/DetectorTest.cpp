#include "app/secrets/Redactor.h"
#include "tests/harness/Paths.h"
#include "tests/harness/Test.h"
#include "tests/secrets/Planted.h"

#include <QDirIterator>

using namespace mcpdesk;
using secrets::Redactor;

/// Measures the detector both ways. docs/security.md gives the figures that this prints.
class DetectorTest : public QObject {
    Q_OBJECT

private slots:
    void masksPlantedSecrets();
    void leavesRealFilesAlone();
    void leavesOrdinaryTextAlone();
    void masksOnlyTheSpan();
    void keepsJsonAndAllOtherBytes();

private:
    static bool showsPartOf(QByteArray masked, const QByteArray &secret);
    static bool isMaskedFrom(const QByteArray &masked, const QByteArray &text);
    static QStringList installedFiles();
};

/// Whether six of its bytes in a row are left.
bool DetectorTest::showsPartOf(QByteArray masked, const QByteArray &secret)
{
    masked.replace("\\/", "/").replace("\\u0026", "&");
    constexpr qsizetype part = 6;
    for (qsizetype at = 0; at + part <= secret.size(); ++at) {
        if (masked.contains(secret.sliced(at, part)))
            return true;
    }
    return false;
}

bool DetectorTest::isMaskedFrom(const QByteArray &masked, const QByteArray &text)
{
    const QByteArrayList kept = QByteArray(masked).replace(secrets::mask, "\x01").split('\x01');
    qsizetype at = 0;
    for (const QByteArray &part : kept) {
        at = text.indexOf(part, at);
        if (at < 0)
            return false;
        at += part.size();
    }
    return text.startsWith(kept.first()) && text.endsWith(kept.last());
}

QStringList DetectorTest::installedFiles()
{
    constexpr qint64 largest = 100'000;
    constexpr qsizetype fromEachFolder = 1500;
    const QStringList names{"*.js", "*.mjs", "*.ts",  "*.json", "*.md",  "*.yml",   "*.yaml", "*.toml",   "*.h",
                            "*.py", "*.sh",  "*.xml", "*.conf", "*.ini", "*.cmake", "*.pm",   "*.service"};
    QStringList sample;
    for (const QString &folder :
         {test::sourcePath("tests/node_modules"), QString("/usr/include"), QString("/usr/share")}) {
        QStringList paths;
        for (QDirIterator files(folder, names, QDir::Files | QDir::Readable, QDirIterator::Subdirectories);
             files.hasNext();) {
            if (const QFileInfo file = files.nextFileInfo(); file.size() > 0 && file.size() <= largest)
                paths += file.filePath();
        }
        paths.sort();
        const qsizetype count = std::min(paths.size(), fromEachFolder);
        for (qsizetype index = 0; index < count; ++index)
            sample += paths[index * paths.size() / count];
    }
    return sample;
}

void DetectorTest::masksPlantedSecrets()
{
    // Another file of shapes measures the detector on what it was not made for.
    const QList<test::Shape> shapes =
        test::readShapes(qEnvironmentVariable("MCPDESK_SHAPES", test::sourcePath("tests/secrets/shapes.txt")));
    QRandomGenerator random(1);
    const Redactor redactor;
    int tries = 0;
    int masked = 0;
    QMap<QString, int> missed;
    constexpr int rounds = 20;
    for (const test::Shape &shape : shapes) {
        for (int round = 0; round < rounds; ++round) {
            const test::Planted planted = test::plant(shape, random);
            QVERIFY2(!planted.secrets.isEmpty(), qPrintable(shape.name));
            for (const QByteArray &carrier : test::carriersOf(planted.text)) {
                const QByteArray shown = redactor.redact(carrier);
                const auto leaks = [&shown](const QByteArray &secret) { return showsPartOf(shown, secret); };
                ++tries;
                ++(std::ranges::any_of(planted.secrets, leaks) ? missed[shape.name] : masked);
            }
        }
    }
    qInfo() << "Masked" << masked << "of" << tries << "in" << shapes.size() << "shapes. Missed:" << missed;
    QVERIFY(shapes.size() >= 60);
    QVERIFY(masked * 100 >= tries * 95);
    // No shape may hide behind the others.
    for (const auto &[name, count] : missed.asKeyValueRange())
        QVERIFY2(count * shapes.size() * 4 <= tries, qPrintable(name));
}

// Files that do hold a credential, or a sample of one, are not set aside, so this is stricter than one in 500.
void DetectorTest::leavesRealFilesAlone()
{
    const QStringList paths = installedFiles();
    QVERIFY2(paths.size() >= 2000, "Too few installed files were found; run npm ci in tests/.");
    const Redactor redactor;
    QStringList changed;
    for (const QString &path : paths) {
        QFile file(path);
        QVERIFY(file.open(QIODevice::ReadOnly));
        if (const QByteArray reply = test::inReply(file.readAll()); redactor.redact(reply) != reply)
            changed += path;
    }
    qInfo() << "Changed" << changed.size() << "of" << paths.size() << "files:" << changed;
    QVERIFY(changed.size() * 500 <= paths.size());
}

void DetectorTest::leavesOrdinaryTextAlone()
{
    for (const QByteArray text :
         {"rows.sort(key=operator.itemgetter(1))",
          "<li key={item.identifier}>",
          "Lexer(token=t)",
          "private_key: ed25519.Ed25519PrivateKey",
          "_FLOW_KEY = 'google_oauth2_credentials'",
          "Next page token: eav1OzQB0OM8rLdGXOEsyQWSG",
          "git log -p 5f2b9c0e7a1d4e6f8b3c2a9d5f2b9c0e7a1d4e6f",
          R"(OpenAI(api_key=os.environ["OPENAI_API_KEY"]))",
          "UPDATE users SET password=NULL WHERE is_secret=false",
          "https://h/?key=PROJECT-ALPHA-12345",
          "https://shop.example/?code=summer2026discount",
          R"({"token":"0x6B175474E89094C44Da98b954EedeAC495271d0F"})",
          R"({"secret":"prod/db/password2"})",
          R"({"secret":"shop-credentials-v2"})",
          R"({"nextPageToken":"Q2c4S0RRb0xjM1Z3Y0c5eWRB9x"})",
          R"({"idempotencyKey":"7d0c6f1e-52aa-4b0e-9a53-1f6c2e8d4b70","key":"7d0c6f1e-52aa-4b0e-9a53-1f6c2e8d4b70"})",
          R"({"key":"uploads/2026/5f2b9c0e7a1d4e6f8b3c2a9d.png","sha":"5f2b9c0e7a1d4e6f8b3c2a9d5f2b9c0e7a1d4e6f"})",
          "API_KEY=your-api-key-here\nDB_PASSWORD=${DB_PASSWORD}\nPWD=/home/ada/site2",
          "password: {{ vault_password }}",
          "const password = form.password2.value;",
          "password: Uint8Array,",
          R"({"@octokit/auth-token":"^6.0.0"})",
          "postgres://user:password@localhost:5432/db",
          "https://registry.example:443/@scope/name",
          "Public key: 9554F04D7259F04124DE6B476D5A82AC7E37093B",
          " column | type\n--------+-----\n password | text\n address1 | text",
          "name,type\npassword,text\naddress1,text",
          "id,next_page_token\n1,eav1OzQB0OM8rLdGXOEsyQWSG",
          "| Option | Type |\n|---|---|\n| password | Uint8Array |",
          "apt\tpasswd\t4.13\napt\tbzip2-doc\t1.0.8",
          "INSERT INTO users (name, password) VALUES ($1, :password2)",
          R"(login(user, password2); auth=("user", "password"); get("password", "password2"))",
          R"(fields = ["password", "address1"])",
          "#define PASS8 0x08000000",
          "fe80:1234:abcd:ef01:2345:6789:abcd:ef01",
          "docker login && docker run -p 8080:web1 shop",
          "mysql -u root -p orders2026",
          "Bearer tokens are described in RFC 6750."}) {
        for (const QByteArray &carrier : test::carriersOf(text))
            QCOMPARE(Redactor().redact(carrier), carrier);
    }
}

void DetectorTest::masksOnlyTheSpan()
{
    QRandomGenerator random(2);
    for (const QString form :
         {"A=1\nAPI_KEY=\"%1\"\nB=2", "Server=db;Pwd=%1;User Id=sa", "see https://h/a?ticket=%1&page=2#top.",
          "(token: %1), and then", "<a><password>%1</password></a>", "postgres://app:%1@db/shop",
          "user=a,password=%1,host=b", "Authorization: Bearer %1\r\nAccept: */*", "Your API key is %1.",
          "id,api_key,build\n1,%1,5f2b9c0e7a1d4e6f\n2,%1,8b3c2a9d5f2b9c0e",
          "| user | password |\n|-|-|\n| ada2026 | `%1` |", "db:5432:shop:app:%1\n# next",
          R"(login("ada2026", "%1", "realm2026"))", "sshpass -p %1 ssh host2026",
          "INSERT INTO t (name, token) VALUES ('ada2026', '%1'), ('bob2026', '%1');",
          R"([{"name":"DB_PASSWORD","value":"%1"}])"}) {
        const QByteArrayList carriers = test::carriersOf(form.arg(test::madeUpSecret(random, "hex", 32)).toUtf8());
        const QByteArrayList expected = test::carriersOf(form.arg(secrets::mask).toUtf8());
        for (qsizetype index = 0; index < carriers.size(); ++index)
            QCOMPARE(Redactor().redact(carriers[index]), expected[index]);
    }
}

void DetectorTest::keepsJsonAndAllOtherBytes()
{
    const QList<test::Shape> shapes = test::readShapes(test::sourcePath("tests/secrets/shapes.txt"));
    const QByteArrayList joints{"", " ", "\n", "\"", "'", "\\", ",", ":", "=", "&", "é", "password=", "token\":", "</"};
    QRandomGenerator random(3);
    const auto piece = [&] {
        const QByteArray text = test::plant(shapes[random.bounded(int(shapes.size()))], random).text;
        const QByteArray end = text.mid(qsizetype{random.bounded(2)} * random.bounded(int(text.size())));
        return end.left(end.size() - qsizetype{random.bounded(2)} * random.bounded(int(end.size()))) +
               joints[random.bounded(int(joints.size()))];
    };
    const Redactor redactor;
    for (int round = 0; round < 2000; ++round) {
        const QByteArray first = piece();
        const QByteArray second = piece();
        const json::Value list = json::Value::array({QString::fromUtf8(first), round, QString::fromUtf8(second)});
        const QByteArray document = json::print(json::Value::object({{QString::fromUtf8(piece()), list}}));
        for (const QByteArray &text : test::carriersOf(first + second) + test::carriersOf(document)) {
            const QByteArray masked = redactor.redact(text);
            QVERIFY2(isMaskedFrom(masked, text), text + '\n' + masked);
            QVERIFY2(redactor.redact(masked) == masked, text + '\n' + masked + '\n' + redactor.redact(masked));
            QVERIFY2(!json::parse(text) || json::parse(masked), text + '\n' + masked);
        }
    }
}

MCPDESK_TEST(DetectorTest)
#include "DetectorTest.moc"

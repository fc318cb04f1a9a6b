#include "tests/net/Wire.h"

#include <QProcess>
#include <QSslKey>
#include <QSslServer>
#include <QTemporaryDir>

using namespace mcpdesk;

class TlsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void namesWhatIsWrongWithACertificate();
    void showsAClientCertificate();
    void checksTheNameOfAPinnedHost();
    void sendsAPostOnce();

private:
    QString pem(const QString &name) const { return m_folder.filePath(name + ".pem"); }
    std::unique_ptr<QSslServer> secured(const QString &name, bool wantsClient = false) const;

    QTemporaryDir m_folder;
};

namespace {

void answerOk(const QByteArray &, QTcpSocket &socket)
{
    socket.write(test::wireReply(200));
}

} // namespace

void TlsTest::initTestCase()
{
    for (const auto &[name, address] : {std::pair("server", "IP:127.0.0.1"),
                                        {"elsewhere", "IP:127.0.0.2"},
                                        {"client", "IP:127.0.0.3"},
                                        {"named", "DNS:pinned.invalid"}}) {
        QProcess openssl;
        openssl.start("openssl", {"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                                  "-subj", QString("/CN=") + name, "-addext", QString("subjectAltName=") + address,
                                  "-keyout", pem(name) + ".key", "-out", pem(name)});
        QVERIFY(openssl.waitForFinished(test::patienceMs) && openssl.exitCode() == 0);
    }
}

std::unique_ptr<QSslServer> TlsTest::secured(const QString &name, bool wantsClient) const
{
    QFile key(pem(name) + ".key");
    QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
    tls.setLocalCertificateChain(QSslCertificate::fromPath(pem(name)));
    tls.setPrivateKey(QSslKey(key.open(QIODevice::ReadOnly) ? key.readAll() : QByteArray(), QSsl::Ec));
    tls.setCaCertificates(QSslCertificate::fromPath(pem("client")));
    tls.setPeerVerifyMode(wantsClient ? QSslSocket::VerifyPeer : QSslSocket::VerifyNone);
    auto server = std::make_unique<QSslServer>();
    server->setSslConfiguration(tls);
    server->setHandshakeTimeout(test::patienceMs);
    return server;
}

void TlsTest::namesWhatIsWrongWithACertificate()
{
    const test::WireServer server(answerOk, secured("server"));
    const auto untrusted = test::WireClient().send({.method = "POST", .url = server.url(), .body = "write"});
    QVERIFY(!untrusted && !untrusted.error().mayHaveRun && server.requests.isEmpty());
    QCOMPARE(untrusted.error().step, Step::Tls);
    VERIFY_CONTAINS(untrusted.error().cause, "self-signed");
    VERIFY_OK(test::WireClient({.caFile = pem("server")}).send({.url = server.url()}));

    const test::WireServer misnamed(answerOk, secured("elsewhere"));
    VERIFY_CONTAINS(test::WireClient({.caFile = pem("elsewhere")}).send({.url = misnamed.url()}).error().cause,
                    "host name");
    VERIFY_CONTAINS(test::WireClient({.caFile = pem("none")}).send({.url = server.url()}).error().cause, "none.pem");
}

void TlsTest::showsAClientCertificate()
{
    const test::WireServer server(answerOk, secured("server", true));
    net::Route route{.caFile = pem("server")};
    QVERIFY(!test::WireClient(route).send({.url = server.url()}));
    route.clientCertificateFile = pem("client");
    route.clientKeyFile = pem("client") + ".key";
    VERIFY_OK(test::WireClient(route).send({.url = server.url()}));
}

void TlsTest::checksTheNameOfAPinnedHost()
{
    for (const QString certificate : {"named", "server"}) {
        const test::WireServer server(answerOk, secured(certificate));
        test::WireClient client({.proxy = net::Route::Proxy::None, .caFile = pem(certificate)});
        QUrl url = server.url();
        url.setHost("pinned.invalid");
        const auto response =
            test::await<net::Response>([&](auto... rest) { client.http.sendTo({"127.0.0.1"}, {.url = url}, rest...); });
        if (certificate == u"named")
            VERIFY_OK(response);
        else
            VERIFY_CONTAINS(response ? QString() : response.error().cause, "certificate of pinned.invalid");
    }
}

void TlsTest::sendsAPostOnce()
{
    const test::WireServer server([](const QByteArray &, QTcpSocket &socket) { socket.close(); }, secured("server"));
    const auto response =
        test::WireClient({.caFile = pem("server")}).send({.method = "POST", .url = server.url(), .body = "write"});
    QVERIFY(!response && response.error().mayHaveRun);
    QCOMPARE(server.requests.size(), 1);
}

MCPDESK_TEST(TlsTest)
#include "TlsTest.moc"

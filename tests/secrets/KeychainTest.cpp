#include "tests/secrets/Access.h"

using namespace mcpdesk;

class KeychainTest : public QObject {
    Q_OBJECT

private slots:
    void sharesSecretsWithinAProfileOnly();
    void finishesAWriteWhoseCallerIsGone();
};

void KeychainTest::sharesSecretsWithinAProfileOnly()
{
    secrets::Redactor first;
    secrets::Redactor second;
    secrets::SecretStore writer(first, "one", {});
    secrets::SecretStore reader(second, "one", {});
    secrets::SecretStore stranger(second, "two", {});

    VERIFY_OK(test::writeSecret(writer, "key", "old value"));
    VERIFY_OK(test::writeSecret(writer, "key", "sécret value"));
    QCOMPARE(test::readSecret(stranger, "key"), "(absent)");
    QCOMPARE(test::readSecret(reader, "key"), "sécret value");
    QCOMPARE(second.redact(QString("a sécret value")), "a [redacted]");

    VERIFY_OK(test::removeSecret(reader, "key"));
    VERIFY_OK(test::removeSecret(reader, "key"));
    QCOMPARE(test::readSecret(writer, "key"), "(absent)");
    QVERIFY(writer.isPersistent() && reader.isPersistent());
}

void KeychainTest::finishesAWriteWhoseCallerIsGone()
{
    secrets::Redactor redactor;
    secrets::SecretStore store(redactor, "one", {});
    {
        QObject caller;
        store.write("orphan", "kept", &caller, [](const Result<> &) { QFAIL("The caller is gone."); });
    }
    QCOMPARE(test::readSecret(store, "orphan"), "kept");
}

MCPDESK_TEST(KeychainTest)
#include "KeychainTest.moc"

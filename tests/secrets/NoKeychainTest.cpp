#include "tests/secrets/Access.h"

#include <QFileInfo>
#include <QSignalSpy>
#include <QTemporaryDir>
#include <QTemporaryFile>

using namespace mcpdesk;

class NoKeychainTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:"); }
    void fallsBackToMemoryAndSaysSo();
    void usesAPrivateFileWhenAsked();
    void leavesAnotherFileAlone();
};

void NoKeychainTest::fallsBackToMemoryAndSaysSo()
{
    secrets::Redactor redactor;
    secrets::SecretStore store(redactor, "one", {});
    const QSignalSpy told(&store, &secrets::SecretStore::fellBackToMemory);
    QVERIFY(store.isPersistent());
    VERIFY_OK(test::writeSecret(store, "key", "value"));
    QVERIFY(!store.isPersistent());
    QCOMPARE(test::readSecret(store, "key"), "value");
    VERIFY_OK(test::removeSecret(store, "key"));
    QCOMPARE(test::readSecret(store, "key"), "(absent)");
    QCOMPARE(told.size(), 1);
    VERIFY_CONTAINS(store.problem()->toString(), "MCPDESK_TOKEN_FILE");

    secrets::SecretStore next(redactor, "one", {});
    QCOMPARE(test::readSecret(next, "key"), "(absent)");
    QVERIFY(next.problem());
}

void NoKeychainTest::usesAPrivateFileWhenAsked()
{
    const QTemporaryDir folder;
    const QString path = folder.filePath("new/tokens.json");
    secrets::Redactor redactor;
    secrets::SecretStore writer(redactor, "one", path);
    secrets::SecretStore reader(redactor, "one", path);
    VERIFY_OK(test::writeSecret(writer, "a", "first"));
    VERIFY_OK(test::writeSecret(reader, "b", "second"));
    QCOMPARE(test::readSecret(reader, "a"), "first");
    VERIFY_OK(test::removeSecret(reader, "a"));
    QCOMPARE(test::readSecret(writer, "a"), "(absent)");
    QCOMPARE(test::readSecret(writer, "b"), "second");
    QVERIFY(writer.isPersistent());
    QCOMPARE(QFile::permissions(path), QFile::ReadOwner | QFile::WriteOwner | QFile::ReadUser | QFile::WriteUser);

    QFile::setPermissions(path, QFile::permissions(path) | QFile::ReadOther);
    VERIFY_CONTAINS(test::readSecret(reader, "b"), "0600");
}

void NoKeychainTest::leavesAnotherFileAlone()
{
    QTemporaryFile file;
    QVERIFY(file.open());
    file.write("my notes");
    file.flush();
    secrets::Redactor redactor;
    secrets::SecretStore store(redactor, "one", file.fileName());
    VERIFY_OK(test::writeSecret(store, "key", "value"));
    QVERIFY(!store.isPersistent());
    QCOMPARE(QFileInfo(file.fileName()).size(), 8);
}

MCPDESK_TEST(NoKeychainTest)
#include "NoKeychainTest.moc"

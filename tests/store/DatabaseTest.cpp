#include "app/store/Database.h"
#include "app/store/Notes.h"
#include "app/store/SavedCalls.h"
#include "app/store/TrafficStore.h"
#include "tests/harness/Test.h"

#include <QDir>
#include <QSignalSpy>
#include <QTemporaryDir>
#include <sqlite3.h>

using namespace mcpdesk;
using namespace mcpdesk::store;
using test::parsed;

class DatabaseTest : public QObject {
    Q_OBJECT

private slots:
    void entriesComeBackExactly();
    void aWriteIsUnknownOnceItsOwnerHasGone();
    void twinsIgnoreGeneratedIds();
    void settlingCoversEveryAttempt();
    void limitAndClearKeepUnsettledWrites();
    void searchTakesTextLiterally();
    void largeResultsAreNotKept();
    void refusesANewerFileUntouched();
    void setsADamagedFileAside();
    void noticesAnotherWriter();
    void trafficIsBounded();
    void keepsSavedCallsAndNotes();
};

namespace {

/// Stands for one process.
struct Opened {
    explicit Opened(const QTemporaryDir &folder) : database(Profile(folder.path())) {}

    Database database;
    History history{database};

    Result<CallId> begin(const HistoryEntry &entry)
    {
        return test::await<CallId>([&](QObject *context, auto done) { history.begin(entry, context, done); });
    }
    CallId add(HistoryEntry entry, Outcome outcome)
    {
        entry.outcome = outcome;
        return *test::await<CallId>([&](QObject *context, auto done) { history.finish(entry, context, done); });
    }
    HistoryEntry get(CallId id)
    {
        return *test::await<HistoryEntry>([&](QObject *context, auto done) { history.get(id, context, done); });
    }
    QList<CallId> search(const HistoryQuery &query = {})
    {
        const auto entries = test::await<QList<HistoryEntry>>(
            [&](QObject *context, auto done) { history.search(query, context, done); });
        QList<CallId> ids;
        for (const HistoryEntry &entry : entries.value())
            ids.append(entry.id);
        return ids;
    }
    Result<> settle(CallId id)
    {
        return test::await([&](QObject *context, auto done) { history.settle(id, context, done); });
    }
};

HistoryEntry writeOf(const QByteArray &arguments)
{
    return {.call = {.server = "tasks", .address = "https://a.test", .tool = "create", .arguments = parsed(arguments)}};
}

QByteArray contentOf(const QString &path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace

void DatabaseTest::entriesComeBackExactly()
{
    const QTemporaryDir folder;
    HistoryEntry entry = writeOf(R"({"z":9007199254740993,"a":1.10,"s":"\ud800\u0000é"})");
    entry.call.secretPaths = {*json::parsePath(uR"(a["b.c"][0])")};
    entry.started = QDateTime::fromMSecsSinceEpoch(1'700'000'000'123);
    {
        Opened first(folder);
        entry.id = *first.begin(entry);
        entry.outcome = Outcome::ToolError;
        entry.result = entry.call.arguments;
        entry.resultBytes = json::print(entry.result).size();
        entry.durationMs = 0;
        entry.exchange = 1234567890123456789;
        first.history.finish(entry);
    }
    QCOMPARE(toJson(Opened(folder).get(entry.id)), toJson(entry));
    for (const QFileInfo &file : QDir(folder.path()).entryInfoList(QDir::Files))
        QVERIFY2((file.permissions().toInt() & 0x77) == 0, qPrintable(file.fileName()));
}

void DatabaseTest::aWriteIsUnknownOnceItsOwnerHasGone()
{
    const QTemporaryDir folder;
    Opened reader(folder);
    auto writer = std::make_unique<Opened>(folder);
    HistoryEntry entry = writeOf("{}");
    const CallId write = *writer->begin(entry);
    entry.effect = Effect::Read;
    const CallId read = *writer->begin(entry);
    QCOMPARE(reader.get(write).outcome, Outcome::Running);
    QCOMPARE(writer->get(write).outcome, Outcome::Running);
    QVERIFY(!reader.settle(write));
    writer.reset();
    QCOMPARE(reader.get(write).outcome, Outcome::Unknown);
    QCOMPARE(reader.get(read).outcome, Outcome::Failed);
}

void DatabaseTest::twinsIgnoreGeneratedIds()
{
    const QTemporaryDir folder;
    Opened store(folder);
    HistoryEntry entry = writeOf(R"({"requestId":"1","title":"a","n":1})");
    entry.call.generatedPaths = {*json::parsePath(u"requestId")};
    const CallId id = store.add(entry, Outcome::Unknown);
    const auto twin = [&](const QByteArray &arguments, const QString &account = {}) {
        Call call = writeOf(arguments).call;
        call.account = account;
        const auto found = test::await<std::optional<HistoryEntry>>(
            [&](QObject *context, auto done) { store.history.unsettledTwin(call, context, done); });
        return found.value() ? (*found)->id : 0;
    };
    QCOMPARE(twin(R"({"n":1.0,"title":"a","requestId":"2"})"), id);
    QCOMPARE(twin(R"({"n":1,"title":"b","requestId":"1"})"), 0);
    QCOMPARE(twin(R"({"n":1,"title":"a"})", "other"), 0);
    VERIFY_OK(store.settle(id));
    QCOMPARE(twin(R"({"n":1,"title":"a"})"), 0);
}

void DatabaseTest::settlingCoversEveryAttempt()
{
    const QTemporaryDir folder;
    Opened store(folder);
    HistoryEntry entry = writeOf("{}");
    const CallId unrelated = store.add(entry, Outcome::Unknown);
    entry.retryOf = store.add(entry, Outcome::Unknown);
    entry.retryOf = store.add(entry, Outcome::Unknown);
    store.add(entry, Outcome::Unknown);
    VERIFY_OK(store.settle(entry.retryOf));
    QCOMPARE(store.search({.unsettledOnly = true}), {unrelated});
}

void DatabaseTest::limitAndClearKeepUnsettledWrites()
{
    const QTemporaryDir folder;
    Opened store(folder);
    VERIFY_OK(test::await([&](QObject *context, auto done) { store.history.setLimit(2, context, done); }));
    const CallId unknown = store.add(writeOf("{}"), Outcome::Unknown);
    const CallId running = *store.begin(writeOf("{}"));
    CallId last = 0;
    for (int i = 0; i < 5; ++i)
        last = store.add(writeOf(R"({"note":"private words"})"), Outcome::Ok);
    QCOMPARE(store.search(), QList<CallId>({last, last - 1, running, unknown}));
    QCOMPARE(*test::await<qint64>([&](QObject *context, auto done) { store.history.clear(context, done); }), 2);
    QCOMPARE(store.search(), QList<CallId>({running, unknown}));
    for (const QFileInfo &file : QDir(folder.path()).entryInfoList(QDir::Files))
        QVERIFY2(!contentOf(file.filePath()).contains("private words"), qPrintable(file.fileName()));
}

void DatabaseTest::searchTakesTextLiterally()
{
    const QTemporaryDir folder;
    Opened store(folder);
    const CallId first = store.add(writeOf(R"({"a":"100% \"Sure\""})"), Outcome::Ok);
    const CallId second = store.add(writeOf(R"({"a":"it's 1000"})"), Outcome::Ok);
    QCOMPARE(store.search({.text = "0% \"sure"}), {first});
    QCOMPARE(store.search({.text = "0%"}), {first});
    QCOMPARE(store.search({.text = "it's"}), {second});
    QCOMPARE(store.search({.text = "1_0"}), {});
    QCOMPARE(store.search({.server = "tasks", .tool = "create", .before = second}), {first});
    QCOMPARE(store.search({.server = "other"}), {});
}

void DatabaseTest::largeResultsAreNotKept()
{
    const QTemporaryDir folder;
    Opened store(folder);
    HistoryEntry entry = writeOf("{}");
    entry.result = QString(maxKeptResultBytes, u'x');
    const HistoryEntry stored = store.get(store.add(entry, Outcome::Ok));
    QVERIFY(stored.resultTooLarge());
    QVERIFY(!stored.result.exists());
}

void DatabaseTest::refusesANewerFileUntouched()
{
    const QTemporaryDir folder;
    const QString path = folder.filePath("history.sqlite");
    sqlite3 *newer = nullptr;
    sqlite3_open(qPrintable(path), &newer);
    QCOMPARE(sqlite3_exec(newer, "CREATE TABLE t(a); PRAGMA user_version = 1000", nullptr, nullptr, nullptr),
             SQLITE_OK);
    sqlite3_close(newer);
    const QByteArray before = contentOf(path);
    VERIFY_CONTAINS(Opened(folder).begin(writeOf("{}")).error().cause, "newer");
    QCOMPARE(contentOf(path), before);
}

void DatabaseTest::setsADamagedFileAside()
{
    const QTemporaryDir folder;
    const QByteArray rubbish(8192, 'x');
    VERIFY_OK(Profile(folder.path()).write("history.sqlite", rubbish));
    Opened store(folder);
    Opened other(folder);
    const QSignalSpy problems(&store.database, &Database::problem);
    const QSignalSpy otherProblems(&other.database, &Database::problem);
    other.database.warmUp();
    const CallId id = *store.begin(writeOf("{}"));
    QCOMPARE(other.search(), {id});
    QCOMPARE(problems.size() + otherProblems.size(), 1);
    const QFileInfoList aside = QDir(folder.path()).entryInfoList({"*damaged*[0-9]"});
    QCOMPARE(aside.size(), 1);
    QCOMPARE(contentOf(aside.first().filePath()), rubbish);
}

void DatabaseTest::noticesAnotherWriter()
{
    const QTemporaryDir folder;
    Opened window(folder);
    window.database.watch();
    window.search();
    QSignalSpy changes(&window.history, &History::changed);
    for (int round = 0; round < 2; ++round) {
        changes.clear();
        Opened(folder).add(writeOf("{}"), Outcome::Ok);
        QTRY_VERIFY_WITH_TIMEOUT(!changes.isEmpty(), test::patienceMs);
    }
}

void DatabaseTest::trafficIsBounded()
{
    const QTemporaryDir folder;
    Opened store(folder);
    TrafficStore traffic(store.database);
    const auto recent = [&](const TrafficQuery &query) {
        return *test::await<TrafficPage>([&](QObject *context, auto done) { traffic.recent(query, context, done); });
    };
    QList<net::Exchange> many;
    for (int id = 1; id <= maxStoredExchanges + 5; ++id)
        many.append({.id = id, .server = "old"});
    traffic.add(many);
    const TrafficPage page = recent({.limit = 9999});
    QCOMPARE(page.exchanges.size(), maxStoredExchanges);
    QCOMPARE(page.exchanges.first().id, 6);

    const net::Exchange sent{.id = 9000,
                             .started = QDateTime::fromMSecsSinceEpoch(123),
                             .totalMs = 0,
                             .url = QUrl("https://a.test/?a=%26"),
                             .requestHeaders = {{"A", "1"}, {"A", "2"}},
                             .responseBody = QByteArray(maxStoredBodyBytes + 1, '\xff'),
                             .events = {{1, "message", "7", "{}"}}};
    traffic.add({sent});
    const QList<net::Exchange> added = recent({.after = page.position}).exchanges;
    QCOMPARE(added.size(), 1);
    const net::Exchange &got = added.first();
    QVERIFY(got.started == sent.started && got.totalMs == 0 && !got.headMs && got.url == sent.url);
    QVERIFY(got.requestHeaders == sent.requestHeaders && got.events.at(0).id == "7");
    QCOMPARE(got.responseBody, sent.responseBody.chopped(1));
}

void DatabaseTest::keepsSavedCallsAndNotes()
{
    const QTemporaryDir folder;
    Opened store(folder);
    SavedCalls calls(store.database);
    const SavedCall saved{"daily", writeOf(R"({"n":1.10})").call};
    const auto get = [&] {
        return test::await<SavedCall>([&](QObject *context, auto done) { calls.get("daily", {}, context, done); });
    };
    VERIFY_OK(test::await([&](QObject *context, auto done) { calls.save(saved, context, done); }));
    QCOMPARE(toJson(*get()), toJson(saved));
    VERIFY_OK(test::await([&](QObject *context, auto done) { calls.remove("daily", {}, context, done); }));
    QVERIFY(!get());

    Notes notes(store.database);
    const Server server = *parseAddress("https://a.test");
    const auto draft = [&](const Server &of) {
        return *test::await<json::Value>(
            [&](QObject *context, auto done) { notes.read(of, Notes::Topic::Draft, "create", context, done); });
    };
    notes.write(server, Notes::Topic::Draft, "create", saved.call.arguments);
    QCOMPARE(draft(server), saved.call.arguments);
    QVERIFY(!draft({.url = server.url, .account = "other"}).exists());
    VERIFY_OK(test::await<qint64>([&](QObject *context, auto done) { store.history.clear(context, done); }));
    QVERIFY(!draft(server).exists());
}

MCPDESK_TEST(DatabaseTest)
#include "DatabaseTest.moc"

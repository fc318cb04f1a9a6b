#pragma once

#include "app/json/Path.h"
#include "app/store/Target.h"

#include <QDateTime>
#include <QObject>

namespace mcpdesk::store {

class Database;
class LivenessLock;

using CallId = qint64;

/// The numbers are stored.
enum class Effect { Read = 0, Write = 1, Destructive = 2 };

/// The numbers are stored.
enum class Outcome {
    Running = 0,
    Ok = 1,
    ToolError = 2, ///< The result has isError.
    Rejected = 3,  ///< The server turned it down, unrun.
    Failed = 4,    ///< A read that got no usable answer.
    NotSent = 5,
    Unknown = 6, ///< A write that may or may not have run.
    Settled = 7, ///< Was unknown, until a person or a retry settled it.
};

/// Untranslated, for scripts: "read", "tool-error".
QString keyword(Effect effect);
QString keyword(Outcome outcome);
/// As a user reads it.
QString describe(Outcome outcome);

/// A tool and its arguments, fit to store.
struct Call {
    QString server;  ///< Server::label().
    QString address; ///< Server::shownAddress().
    QString account;
    QString tool;
    json::Value arguments;            ///< Each field at secretPaths is left out, or holds a masked span.
    QList<json::Path> secretPaths;    ///< Must be asked for again before another run.
    QList<json::Path> generatedPaths; ///< Ids that only a retry reuses.
    /// Of an unsettled write: a keyed digest of its exact arguments, generated ids aside. It is never exported.
    QString digest;
    QString serverId; ///< This and `settings` are as in a Target.
    std::optional<Fingerprint> settings;

    Target target() const { return {serverId, server, address, account, settings}; }
};

/// On whose behalf a call is made.
struct Caller {
    /// The numbers are stored. Release 0.1.0 did not record the caller.
    enum class Kind { Unrecorded = 0, Person = 1, Suite = 2, Replay = 3, Assistant = 4 };

    Kind kind = Kind::Person;
    QString name; ///< What an assistant calls itself.
};

/// An assistant's name, else "person", "suite", "replay" or "assistant"; empty where it was not recorded.
QString keyword(const Caller &caller);

/// The arguments without the ids that we made up, which belong to one attempt alone.
json::Value withoutGeneratedIds(json::Value arguments, const QList<json::Path> &generatedPaths);

/// Of a larger result, only the start is kept.
constexpr qint64 maxKeptResultBytes = qint64{512} * 1024;

struct HistoryEntry {
    CallId id = 0;
    Call call;
    Effect effect = Effect::Write;
    Outcome outcome = Outcome::Running;
    json::Value result;
    /// The result's size. A caller who knows that it is too large sets this and leaves the result out.
    qint64 resultBytes = 0;
    QString error;
    QDateTime started;
    std::optional<qint64> durationMs;
    ExchangeId exchange = 0;
    CallId retryOf = 0;
    Caller caller;
    QString resultStart; ///< The first part of the JSON of a result that is too large.

    bool resultTooLarge() const { return resultBytes > maxKeptResultBytes; }
    bool unsettled() const
    {
        return outcome == Outcome::Unknown || (outcome == Outcome::Running && effect != Effect::Read);
    }
};

/// As `history --json` prints it.
json::Value toJson(const HistoryEntry &entry);

struct HistoryQuery {
    QString text;     ///< Part of the server, tool, arguments, result or error; ASCII case is ignored.
    QString server;   ///< A label or a shown address.
    QString serverId; ///< With `server`: also the calls that this saved server made under another name.
    /// In place of `server`: the calls of this one, by isSameServer().
    std::optional<Target> target;
    QString tool;
    bool unsettledOnly = false;
    CallId before = 0; ///< The last id of the previous page.
    int limit = 200;
    bool withResults = false;
};

constexpr qint64 defaultHistoryEntries = 100'000;
/// Past this size of the database, the oldest entries go whatever their count.
constexpr qint64 maxHistoryBytes = qint64{512} * 1024 * 1024;

/// Past calls, and the journal of writes. Callers remove secrets first. A call left running by a process that has
/// ended reads as unknown, or as failed if it is a read. Nothing but settle() gets rid of an unsettled write.
class History : public QObject {
    Q_OBJECT

public:
    explicit History(Database &database, QObject *parent = nullptr);

    /// A running write is on the disk before `done` is called; if that fails, it must not be sent.
    void begin(HistoryEntry entry, QObject *context, Callback<CallId> done);
    /// Stores outcome, result, error, duration and exchange. With id 0, adds the whole entry: a read needs no begin().
    void finish(HistoryEntry entry);
    /// The same, for a caller who wants the id.
    void finish(HistoryEntry entry, QObject *context, Callback<CallId> done);

    /// Newest first.
    void search(HistoryQuery query, QObject *context, Callback<QList<HistoryEntry>> done);
    void get(CallId id, QObject *context, Callback<HistoryEntry> done);
    /// The newest unsettled write to that server and tool with equivalent arguments, generated ids aside.
    void unsettledTwin(Call call, QObject *context, Callback<std::optional<HistoryEntry>> done);

    /// Settles an unknown write, with all other unknown attempts at it. Refuses any other entry.
    void settle(CallId id, QObject *context, Callback<> done);
    /// Erases all but the unsettled writes, and yields how many of those stay. Stored traffic, drafts and the ids
    /// seen in results go too, since they repeat the calls.
    void clear(QObject *context, Callback<qint64> done);
    /// Notes that a saved server is being removed, so that eraseRemovedServers() finds it even after a crash.
    void markRemoved(const Target &server, QObject *context, Callback<> done);
    /// Erases the calls, saved calls, drafts and traffic of each marked server that has not been brought back. Its
    /// unsettled writes stay.
    void eraseRemovedServers(QObject *context, Callback<> done);
    void limit(QObject *context, Callback<qint64> done);
    void setLimit(qint64 entries, QObject *context, Callback<> done);

signals:
    /// Also for other processes' calls, after Database::watch().
    void changed();

private:
    void announce();

    Database &m_database;
    std::shared_ptr<LivenessLock> m_liveness;
};

} // namespace mcpdesk::store

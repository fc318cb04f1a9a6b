#pragma once

#include "app/base/Async.h"
#include "app/store/Profile.h"

#include <QThreadPool>
#include <memory>
#include <optional>

namespace mcpdesk::store {

class Sql;

/// The profile's SQLite file, which the window and the CLI share. It opens on first use. Jobs run in order on one
/// thread of their own, also when their context has gone, and the destructor waits for them.
class Database : public QObject {
    Q_OBJECT

public:
    explicit Database(Profile profile, QObject *parent = nullptr);
    ~Database() override;

    const Profile &profile() const { return m_profile; }
    /// Starts opening, so that the first job need not wait for it.
    void warmUp();
    /// Blocks until every job has run; for the end of a program.
    void flush();
    /// From now on, changedElsewhere() is emitted.
    void watch();

    /// For the classes of this folder. `work` may run twice, if the file turns out to be damaged.
    template <class T> void run(std::function<Result<T>(Sql &)> work, QObject *context, Callback<T> done)
    {
        const auto job = [this, work = std::move(work)] {
            std::optional<Result<T>> result;
            const Result<> ran = execute([&](Sql &sql) { result.emplace(work(sql)); });
            return ran ? std::move(*result) : Result<T>(fail(ran.error()));
        };
        inBackground(context, job, std::move(done), &m_thread);
    }
    /// Like run(), for work that nobody waits for. A failure goes to problem().
    void post(std::function<void(Sql &)> work);

signals:
    /// Something could not be recorded, or a damaged file was set aside.
    void problem(const mcpdesk::Error &error);
    /// Another process has written.
    void changedElsewhere();

private:
    Result<> execute(const std::function<void(Sql &)> &work);
    void report(const Error &error);

    Profile m_profile;
    std::unique_ptr<Sql> m_sql; ///< Used on m_thread alone.
    QThreadPool m_thread;
};

} // namespace mcpdesk::store

#pragma once

#include "app/sandbox/site/Faults.h"
#include "app/sandbox/site/Records.h"

#include <mutex>

namespace mcpdesk::sandbox {

struct Options {
    QString service;
    QString account; ///< The email of the account that sign-in offers first.
    bool autoApprove = false;
    int tokenTtlSeconds = 0; ///< 0 keeps the service's own.
};

struct Counters {
    qint64 registrations = 0;
    qint64 authorizations = 0; ///< Requests that were put before a person.
    qint64 grants = 0;         ///< Codes and device codes exchanged.
    qint64 refreshes = 0;
    qint64 replays = 0;
    qint64 revocations = 0;
    qint64 calls = 0;
    qint64 writes = 0; ///< Calls that changed something.
    qint64 deliveries = 0;
};

/// What all parts of one practice server share. Every request and job runs under `mutex`.
struct Site {
    Site(Options given, QString boundOrigin);

    Response answer(const Request &request);
    QString mcpUrl() const { return origin + about["mcpPath"].toString(); }
    QString manageUrl() const { return origin + about["managePath"].toString(); }
    /// The same server under the name localhost, which it is not configured with.
    QString secondOrigin() const { return QString(origin).replace("127.0.0.1", "localhost"); }
    /// Where people sign in and consent.
    QString browserOrigin() const { return faults.isOn(Fault::ConsentOrigin) ? secondOrigin() : origin; }
    QString timestamp() const { return isoTime(clock.now()); }

    /// A template of resources/sandbox/pages inside the common layout; both also see `about`.
    Response page(const QString &name, const Value &data, int status = 200) const;
    Response notice(const QString &title, const QString &text, int status = 200) const;

    bool hasForeignOrigin(const Request &request) const;
    /// Refuses a request that another site's page made.
    void refuseForeignOrigin(const Request &request) const;
    /// The seconds to wait under a stock rate limit; these count only while their switch is on.
    qint64 throttle(RateLimit &limit) const;

    /// Runs something that blocks, and lets other requests in meanwhile.
    template <class Work> auto unlocked(Work work)
    {
        mutex.unlock();
        auto result = work();
        mutex.lock();
        return result;
    }

    const Options options;
    const QString origin;
    Clock clock;
    const Value about; ///< The service's about.json: name, paths, accounts, scopes and faults.
    Faults faults;
    Counters counters;
    Router router;
    std::mutex mutex;
};

/// A member function as a route's handler.
template <class Owner, class Method> Router::Handler handledBy(Owner *owner, Method method)
{
    return std::bind_front(method, owner);
}

} // namespace mcpdesk::sandbox

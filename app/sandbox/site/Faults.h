#pragma once

#include "app/json/Value.h"

#include <map>

namespace mcpdesk::sandbox {

enum class Fault {
    ExpireTokens,
    Revoke,
    Suspend,
    Disable,
    RateLimit,
    Slow,
    DropReply,
    UnknownOutcome,
    ServerError,
    StrictLimits,
    UnconfirmedWrite,
    DuplicateEvents,
    NoEndpoint,
    LocalTrusted,
    ConsentOrigin,
    Cloud,
    DeleteAccount,
    CounterOutage,
    AllowanceUsed,
    InvalidOutput,
};

constexpr int maxFaultSeconds = 3600;

/// The switches with which a practice server misbehaves.
class Faults {
public:
    /// Takes the service's entries: name, title, description, once, and the default seconds where they apply.
    explicit Faults(const json::Value &offered);

    bool isOn(Fault fault) const;
    /// Whether a one-time fault is on; if so, it is now off.
    bool take(Fault fault);
    int seconds(Fault fault) const;

    Result<> set(const QString &name, bool on, const json::Value &seconds = {});
    /// The entries, each with `on`.
    json::Value list() const;

private:
    std::map<Fault, json::Value> m_entries;
};

} // namespace mcpdesk::sandbox

#include "app/sandbox/site/Faults.h"

#include <QHash>

namespace mcpdesk::sandbox {

Faults::Faults(const json::Value &offered)
{
    const QHash<QString, Fault> byName{
        {"expire-tokens", Fault::ExpireTokens},
        {"revoke", Fault::Revoke},
        {"suspend", Fault::Suspend},
        {"disable", Fault::Disable},
        {"rate-limit", Fault::RateLimit},
        {"slow", Fault::Slow},
        {"drop-reply", Fault::DropReply},
        {"unknown-outcome", Fault::UnknownOutcome},
        {"server-error", Fault::ServerError},
        {"strict-limits", Fault::StrictLimits},
        {"unconfirmed-write", Fault::UnconfirmedWrite},
        {"duplicate-events", Fault::DuplicateEvents},
        {"no-endpoint", Fault::NoEndpoint},
        {"local-trusted", Fault::LocalTrusted},
        {"consent-origin", Fault::ConsentOrigin},
        {"cloud", Fault::Cloud},
        {"delete-account", Fault::DeleteAccount},
        {"counter-outage", Fault::CounterOutage},
        {"allowance-used", Fault::AllowanceUsed},
        {"invalid-output", Fault::InvalidOutput},
    };
    for (json::Value entry : offered.items()) {
        entry.set("on", false);
        m_entries.emplace(byName.value(entry["name"].toString()), entry);
    }
}

bool Faults::isOn(Fault fault) const
{
    return m_entries.contains(fault) && m_entries.at(fault)["on"].isTrue();
}

bool Faults::take(Fault fault)
{
    if (!isOn(fault))
        return false;
    m_entries.at(fault).set("on", false);
    return true;
}

int Faults::seconds(Fault fault) const
{
    return isOn(fault) ? int(m_entries.at(fault)["seconds"].toInteger().value_or(0)) : 0;
}

Result<> Faults::set(const QString &name, bool on, const json::Value &seconds)
{
    QStringList names;
    for (auto &[fault, entry] : m_entries) {
        names.append(entry["name"].toString());
        if (names.last() != name)
            continue;
        if (seconds.exists()) {
            const qint64 count = seconds.toInteger().value_or(0);
            if (!entry["seconds"].exists())
                return fail(Error::Kind::Usage, Step::Input, Tr::tr("The fault %1 takes no seconds.").arg(name));
            if (count < 1 || count > maxFaultSeconds) {
                return fail(Error::Kind::Usage, Step::Input,
                            Tr::tr("A fault's seconds are a whole number from 1 to %1.").arg(maxFaultSeconds));
            }
            entry.set("seconds", count);
        }
        entry.set("on", on);
        return {};
    }
    return fail(Error::Kind::Usage, Step::Input, Tr::tr("This practice server has no fault \"%1\".").arg(name),
                Tr::tr("Choose from: %1.").arg(names.join(", ")));
}

json::Value Faults::list() const
{
    json::Value list = json::Value::array();
    for (const auto &[fault, entry] : m_entries)
        list.append(entry);
    return list;
}

} // namespace mcpdesk::sandbox

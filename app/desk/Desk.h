#pragma once

#include "app/auth/Grants.h"
#include "app/net/Traffic.h"
#include "app/secrets/Redactor.h"
#include "app/secrets/SecretStore.h"
#include "app/store/Database.h"
#include "app/store/History.h"
#include "app/store/Notes.h"
#include "app/store/SavedCalls.h"
#include "app/store/ServerList.h"
#include "app/store/TrafficStore.h"

#include <QTimer>

namespace mcpdesk::desk {

/// One profile, opened: all that the sessions of a process share. Making one reads nothing. It outlives every
/// Session and Call.
class Desk : public QObject {
    Q_OBJECT

public:
    enum class Secrets { Keychain, Memory };

    explicit Desk(store::Profile profile = store::Profile::standard(), Secrets secrets = Secrets::Keychain);
    ~Desk() override;

    const store::Profile &profile() const { return m_database.profile(); }
    secrets::Redactor &redactor() { return *m_redactor; }
    /// For work on another thread, which may outlast the desk.
    std::shared_ptr<const secrets::Redactor> sharedRedactor() const { return m_redactor; }
    secrets::SecretStore &secrets() { return *m_secrets; }
    net::TrafficLog &traffic() { return m_traffic; }
    auth::Grants &grants() { return m_grants; }
    store::ServerList &servers() { return m_servers; }
    store::Database &database() { return m_database; }
    store::History &history() { return m_history; }
    store::SavedCalls &savedCalls() { return m_savedCalls; }
    store::Notes &notes() { return m_notes; }
    store::TrafficStore &storedTraffic() { return m_storedTraffic; }

    /// Stores finished exchanges now, and not in a moment.
    void flushTraffic();
    /// `error` with every secret that a server may have echoed into it masked.
    Error masked(Error error) const;

private:
    std::shared_ptr<secrets::Redactor> m_redactor = std::make_shared<secrets::Redactor>();
    store::Database m_database;
    std::unique_ptr<secrets::SecretStore> m_secrets;
    net::TrafficLog m_traffic;
    auth::Grants m_grants;
    store::ServerList m_servers;
    store::History m_history;
    store::SavedCalls m_savedCalls;
    store::Notes m_notes;
    store::TrafficStore m_storedTraffic;
    QList<net::Exchange> m_unstored;
    QTimer m_flush;
};

} // namespace mcpdesk::desk

#include "app/desk/Desk.h"

#include "app/secrets/MaskedLog.h"

namespace mcpdesk::desk {

Desk::Desk(store::Profile profile, Secrets secrets)
    : m_database(profile),
      m_secrets(secrets == Secrets::Memory ? std::make_unique<secrets::SecretStore>(*m_redactor)
                                           : std::make_unique<secrets::SecretStore>(*m_redactor, profile.id())),
      m_traffic(*m_redactor),
      m_grants(profile.folder(), *m_secrets, m_traffic),
      m_servers(profile, *m_secrets),
      m_history(m_database),
      m_savedCalls(m_database),
      m_notes(m_database),
      m_storedTraffic(m_database)
{
    secrets::maskLog(m_redactor);
    // One commit serves all the exchanges of a moment.
    m_flush.setSingleShot(true);
    m_flush.setInterval(std::chrono::milliseconds(250));
    connect(&m_flush, &QTimer::timeout, this, &Desk::flushTraffic);
    connect(&m_traffic, &net::TrafficLog::finished, this, [this](ExchangeId id) {
        if (const net::Exchange *exchange = m_traffic.find(id))
            m_unstored += *exchange;
        if (m_unstored.size() > store::maxStoredExchanges)
            m_unstored.removeFirst();
        if (!m_flush.isActive())
            m_flush.start();
    });
}

Desk::~Desk()
{
    flushTraffic();
    m_traffic.disconnect(this);
}

void Desk::flushTraffic()
{
    if (!m_unstored.isEmpty())
        m_storedTraffic.add(std::exchange(m_unstored, {}));
}

Error Desk::masked(Error error) const
{
    error.cause = m_redactor->redact(error.cause);
    error.advice = m_redactor->redact(error.advice);
    return error;
}

} // namespace mcpdesk::desk

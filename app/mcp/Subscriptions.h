#pragma once

#include "app/mcp/Client.h"
#include "app/mcp/Transport.h"
#include "app/mcp/WakeAlarm.h"

namespace mcpdesk::mcp {

/// Keeps the server telling us of changes, by the means of its era, also after a new session or a broken stream.
class Subscriptions : public QObject {
public:
    explicit Subscriptions(Client &client);

    const QStringList &uris() const { return m_uris; }
    /// Called after each handshake.
    void start(QObject *context, std::function<void()> ready);
    void stop();
    void add(const QString &uri, QObject *context, Callback<> done);
    void remove(const QString &uri, QObject *context, Callback<> done);
    void takeAcknowledgement(const json::Value &params);

private:
    void listenLegacy(Transport &transport, QObject *context, std::function<void()> ready);
    void takeListening(Transport::Listening state, const Error &why);
    void resume();
    /// Reports each resource as changed, since a change may have gone unheard.
    void catchUp();
    void endUpdates(const Error &why);
    void askLegacy(const char *method, const QString &uri, QObject *context, Callback<> done);
    json::Value filter() const;
    void listen();
    void takeEndOfListening(const Result<Reply> &outcome);

    Client &m_client;
    QStringList m_uris;
    QPointer<QObject> m_listening;
    Waiters<QStringList> m_acknowledgement;
    std::chrono::seconds m_backoff{1};
    WakeAlarm m_wakeAlarm{[this] { resume(); }};
    std::optional<Error> m_refusal; ///< Of the legacy stream.
    bool m_hasLegacyStream = false;
    bool m_wasDeaf = false;
};

} // namespace mcpdesk::mcp

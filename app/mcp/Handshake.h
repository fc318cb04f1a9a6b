#pragma once

#include "app/mcp/Client.h"

namespace mcpdesk::mcp {

/// Tries each way that a server may want to be greeted until one works, and fills in the client's info.
class Handshake : public QObject {
public:
    Handshake(Client &client, const store::KnownProtocol &hint, QObject *context, Callback<> done);

private:
    enum class Greeting { Discover, Initialize, InitializeOverSse };

    void plan(const store::KnownProtocol &hint);
    void next();
    void discover();
    void takeDiscovery(const Reply &reply);
    void takeVersions(const QStringList &offered, const Reply &reply);
    void initialize();
    void takeInitialization(const Reply &reply);
    void greet(Request request, void (Handshake::*take)(const Reply &));
    void takeFailure(const Error &error);
    void learn(const QString &version, const json::Value &result, const json::Value &serverInfo);
    void finish(const Result<> &outcome);

    Client &m_client;
    Callback<> m_done;
    QList<Greeting> m_plan;
    Greeting m_current = Greeting::Discover;
    QString m_legacyVersion;
    std::optional<Error> m_telling; ///< The failure that says most about why no greeting worked.
    bool m_askedAgain = false;
};

} // namespace mcpdesk::mcp

#pragma once

#include "app/mcp/Client.h"

#include <QTimer>

namespace mcpdesk::mcp {

/// Tries each way that a server may want to be greeted until one works, and fills in the client's info.
class Handshake : public QObject {
public:
    Handshake(Client &client, const store::KnownProtocol &hint, QObject *context, Callback<> done);

private:
    enum class Greeting { Discover, Initialize, InitializeOverSse };
    /// How much a failure says about why no greeting worked.
    enum class Weight { None, Guess, Probe, Greeting, Understood };

    void plan(const store::KnownProtocol &hint);
    void next();
    void greet(Request request, Callback<Reply> take);

    void discover();
    void takeDiscovery(const Reply &reply);
    void takeVersions(const QStringList &offered, const Reply &reply);
    void takeProbeFailure(const Error &error, Weight weight = Weight::Probe);
    /// Goes on to the next greeting, and asks again if that fails.
    void leaveProbe(net::SeenFault fault);
    void takeLateDiscovery(const Reply &reply);

    void initialize();
    void takeInitialization(const Reply &reply);
    /// `refused` says that the server has read the greeting, and will not have it.
    void takeInitializeFailure(Error error, bool refused);
    bool offerOlder(const Error &error);
    bool restartChild();

    void keep(const Error &error, Weight weight);
    void learn(const QString &version, const json::Value &result, const json::Value &serverInfo);
    void succeed();
    void giveUp(Error error);
    void finish(const Result<> &outcome);

    Client &m_client;
    Callback<> m_done;
    QList<Greeting> m_plan;
    Greeting m_current = Greeting::Discover;
    int m_turn = 0; ///< Counts the greetings, so that the answer to an earlier one is known for that.
    QString m_legacyVersion;
    QTimer m_probeWait;
    Error m_clearestFailure;
    Weight m_weight = Weight::None;
    /// What the server has done wrong, if the greeting under way works.
    std::optional<net::SeenFault> m_probeFault;
    std::optional<net::SeenFault> m_offerFault;
    bool m_expectsModern = false;
    bool m_childWasProbed = false;
    bool m_askedAgain = false;
    bool m_signInFailed = false; ///< A new token was refused, so no greeting signs in again.
};

} // namespace mcpdesk::mcp

#pragma once

#include "app/auth/GuardedHttp.h"
#include "app/auth/Scopes.h"
#include "app/auth/Tokens.h"
#include "app/diagnose/doctor/Doctor.h"

#include <QElapsedTimer>

namespace mcpdesk::auth {
class BrowserFlow;
}
namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::diagnose {

/// What a checkup has learnt, from which the assistants' prospects follow.
struct Evidence {
    bool isStdio = false;
    bool isPrivate = false; ///< Not reachable from the internet.
    QUrl url;
    bool wantsSignIn = false;
    auth::Discovery discovery;
    bool knowsResource = false;
    bool knowsIssuer = false;
    /// By assistant, and by protocol version: why the server refused; empty where it accepted.
    QHash<QString, QString> registrations;
    QHash<QString, QString> versions;
    checks::Snapshot catalog;
};

/// One checkup under way: what its steps share. Each step ends with exactly one of pass(), skip(), fail() and end().
class Visit {
public:
    Visit(desk::Desk &desk, DoctorOptions options) : desk(desk), options(std::move(options)) {}

    /// These two leave the step going. Rule and exchange are the step's own unless given.
    void report(Finding finding);
    void warn(Finding finding);
    /// Warns of a fault that the client got through, unless the checkup has named it already.
    void warnOf(const net::SeenFault &fault);
    bool hasFound(const QString &id) const;

    void pass(const QString &detail);
    void skip(const QString &reason);
    void fail(const Finding &finding);
    /// With the error's own cause and, unless given a `fix`, its advice.
    void fail(const char *id, const Error &error, const QString &fix = {});
    void end();

    /// How long one answer may take.
    std::chrono::milliseconds patience() const;
    bool hasFailed(Step first, Step last) const;
    void setPrompt(std::optional<auth::Prompt> next);

    desk::Desk &desk;
    DoctorOptions options;
    store::Server server; ///< With its secrets.
    QString proxyHost;    ///< Empty where the server is reached directly.
    Diagnosis diagnosis;
    Evidence evidence;

    Check check; ///< The step under way.
    bool underWay = false;
    QElapsedTimer clock;
    QObject *work = nullptr;  ///< The context of that step.
    QObject *owner = nullptr; ///< The parent of what outlives a step.
    std::function<void()> ended;
    std::function<void()> changed;

    auth::GuardedHttp *http = nullptr;
    desk::Session *session = nullptr;
    auth::BrowserFlow *browserFlow = nullptr;
    std::optional<auth::Binding> binding; ///< Of the trial sign-in.
    auth::WantedScopes scopes;
    std::optional<auth::AuthorizationCode> code;
    std::optional<auth::Tokens> tokens;
    std::optional<auth::Prompt> prompt;
};

// The steps, in order.
void checkLaunch(Visit &visit);
void checkUrl(Visit &visit);
void checkDns(Visit &visit);
void checkTcp(Visit &visit);
void checkTls(Visit &visit);
void checkChallenge(Visit &visit);
void checkResourceMetadata(Visit &visit);
void checkServerMetadata(Visit &visit);
void checkRegistration(Visit &visit);
void checkAuthorization(Visit &visit);
void checkToken(Visit &visit);
void checkRefresh(Visit &visit);
void checkHandshake(Visit &visit);
void checkCatalog(Visit &visit);
void checkRevocation(Visit &visit);

Finding findingOf(const net::SeenFault &fault);
/// What is wrong with an address as it is written.
QList<Finding> addressFindings(const store::Server &server);
/// Reports a server whose clock is `seconds` ahead of ours, if that is enough to matter.
void checkClock(Visit &visit, qint64 seconds);
/// The same, by a reply's Date header.
void checkClock(Visit &visit, const net::Response &response);
bool isWebPage(const net::Response &response);
/// The claims of an access token that is a JWT; Missing for any other.
json::Value claimsOf(const QByteArray &token);

} // namespace mcpdesk::diagnose

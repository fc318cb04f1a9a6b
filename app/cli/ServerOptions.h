#pragma once

#include "app/assistants/Preset.h"
#include "app/cli/Options.h"
#include "app/desk/Session.h"

namespace mcpdesk::cli {

/// The flags that say how to reach a server and sign in. They override a saved server's settings.
class ServerOptions {
public:
    /// Those that `servers add` saves.
    void declareSettings(Options &options);
    /// Of those, --callback alone.
    void declareCallback(Options &options);
    /// The saved ones, and the ones that hold for one run.
    void declare(Options &options);

    Result<store::Server> appliedTo(store::Server server) const;
    /// With a sign-in policy that follows from the terminal, BROWSER and the flags.
    desk::SessionOptions sessionOptions() const;

    /// The one that --as names.
    std::optional<assistants::Preset> assistant() const;
    const QString &assistantName() const { return m_assistant; }
    bool hasTimeout() const { return m_timeout > 0.0; }
    bool opensBrowser() const { return !m_noBrowser; }
    bool acceptsProvider() const { return m_acceptsProvider; }
    bool isVerbose() const { return m_verbose; }

private:
    Result<> applySettings(store::Server &server) const;
    Result<> applyRoute(net::Route &route) const;
    Result<> applySignIn(store::OAuthSettings &oauth) const;

    QStringList m_headers;
    QStringList m_variables;
    QStringList m_plainNames;
    QStringList m_roots;
    std::optional<double> m_timeout;
    std::optional<double> m_timeLimit;
    bool m_inheritsEnvironment = false;
    QString m_workingFolder;
    QString m_protocol;
    QString m_transport;
    QString m_caution;
    QString m_proxy;
    QString m_caFile;
    QString m_certificateFile;
    QString m_keyFile;
    std::optional<QString> m_account;
    std::optional<QString> m_scope;
    std::optional<QString> m_resource;
    QString m_clientId;
    QString m_clientSecret;
    QString m_clientIssuer;
    QString m_signingKeyFile;
    QString m_keyId;
    QString m_clientAuth;
    QStringList m_parameters;
    QString m_assertionFile;
    QString m_identityEndpoint;
    QString m_identityClientId;
    QString m_callback;
    bool m_device = false;
    bool m_clientCredentials = false;
    bool m_allowPrivate = false;
    QString m_assistant;
    QString m_logLevel;
    bool m_noBrowser = false;
    bool m_acceptsProvider = false;
    bool m_verbose = false;
};

/// The help for a SERVER argument.
QString serverHelp();

} // namespace mcpdesk::cli

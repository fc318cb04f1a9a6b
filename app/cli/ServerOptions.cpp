#include "app/cli/ServerOptions.h"

#include "app/assistants/Imitation.h"
#include "app/auth/Parameters.h"
#include "app/cli/Questions.h"
#include "app/net/Address.h"
#include "app/secrets/Redactor.h"

#include <QFileInfo>
#include <cmath>

namespace mcpdesk::cli {
namespace {

/// A shorter value under a harmless name, such as DEBUG=1, needs no keychain.
constexpr qsizetype shortestUnnamedSecret = 8;
/// Timers count milliseconds in an int.
constexpr double longestTimeoutSeconds = 2'000'000;

void overrideSettings(QList<store::Setting> &settings, const QList<store::Setting> &given, Qt::CaseSensitivity cases)
{
    for (const store::Setting &setting : given)
        settings.removeIf([&](const store::Setting &old) { return old.name.compare(setting.name, cases) == 0; });
    settings += given;
}

void overrideText(QString &setting, const QString &given)
{
    if (!given.isEmpty())
        setting = given;
}

void overrideDuration(std::optional<std::chrono::milliseconds> &setting, std::optional<double> seconds)
{
    if (seconds)
        setting = std::chrono::milliseconds(qint64(std::ceil(std::min(*seconds, longestTimeoutSeconds) * 1000)));
}

/// A saved path must hold in any working folder.
void overridePath(QString &setting, const QString &given)
{
    if (!given.isEmpty())
        setting = QFileInfo(given).absoluteFilePath();
}

bool isHeaderName(const QString &name)
{
    return !name.isEmpty() && std::ranges::all_of(name, [](QChar c) {
        return c.unicode() < 128 && (c.isLetterOrNumber() || QStringView(u"!#$%&'*+-.^_`|~").contains(c));
    });
}

} // namespace

QString serverHelp()
{
    return Tr::tr("A URL, a saved server's name, or \"stdio:COMMAND ARGS\"");
}

void ServerOptions::declareSettings(Options &options)
{
    options.section(Tr::tr("Connection"));
    options.option("-H,--header", "\"NAME: VALUE\"", m_headers, Tr::tr("Send this header, and treat it as a secret"));
    options.option("--timeout", "SECONDS", m_timeout, Tr::tr("Wait this long for each answer; 0 is for ever"));
    options.option("--max-time", "SECONDS", m_timeLimit,
                   Tr::tr("End a request by then, whatever its progress; 0 is never"));
    options.choice("--caution", "LEVEL", {"none", "normal", "high"}, m_caution,
                   Tr::tr("Ask before no write, before a destructive one, or before each"));
    options.option("--env", "NAME=VALUE", m_variables, Tr::tr("Give a stdio server this variable"));
    options.flag("--inherit-env", m_inheritsEnvironment, Tr::tr("Give it all our variables, secret ones too"));
    options.option("--plain", "NAME", m_plainNames, Tr::tr("That header or variable is no secret"));
    options.option("--cwd", "FOLDER", m_workingFolder, Tr::tr("Start a stdio server there"));
    options.option("--root", "FOLDER", m_roots, Tr::tr("Name this folder when the server asks for roots"));
    options.choice("--protocol", "VERSION", mcp::knownVersions(), m_protocol, Tr::tr("Speak only this revision"));
    options.choice("--transport", "KIND", {"detect", "http", "sse"}, m_transport, Tr::tr("Reach a URL this way"));
    options.option("--proxy", "URL", m_proxy, Tr::tr("An http or socks5 proxy, \"none\" or \"system\""));
    options.option("--ca", "FILE", m_caFile, Tr::tr("Also trust these PEM certificates"));
    options.option("--cert", "FILE", m_certificateFile, Tr::tr("Present this PEM client certificate"));
    options.option("--key", "FILE", m_keyFile, Tr::tr("Its private key"));

    options.section(Tr::tr("Sign-in"));
    options.option("--account", "NAME", m_account, Tr::tr("Keep this sign-in apart from others to the same server"));
    options.option("--scope", "\"A B\"", m_scope, Tr::tr("Ask for exactly these; a refresh may need offline_access"));
    options.flag("--device", m_device, Tr::tr("Sign in with a code, on any device"));
    options.flag("--client-credentials", m_clientCredentials, Tr::tr("Sign in as the client itself, with no person"));
    options.option("--client-id", "ID", m_clientId, Tr::tr("A registered client, or the URL of its metadata document"));
    options.option("--client-secret", "SECRET", m_clientSecret, Tr::tr("Its secret; or set MCPDESK_CLIENT_SECRET"));
    options.option("--client-key", "FILE", m_signingKeyFile, Tr::tr("Its PEM signing key, for private_key_jwt"));
    options.option("--client-key-id", "ID", m_keyId, Tr::tr("The name (kid) by which the issuer knows that key"));
    options.choice("--client-auth", "METHOD", {"auto", "none", "client_secret_post", "client_secret_basic"},
                   m_clientAuth, Tr::tr("Show the client to the token endpoint this way"));
    options.option("--client-issuer", "URL", m_clientIssuer, Tr::tr("Show that client to this issuer only"));
    options.option("--assertion", "FILE", m_assertionFile, Tr::tr("Present this JWT for a token, with no person"));
    options.option("--identity-endpoint", "URL", m_identityEndpoint,
                   Tr::tr("First exchange it at this identity provider"));
    options.option("--identity-client-id", "ID", m_identityClientId, Tr::tr("Our client at that provider"));
    declareCallback(options);
    options.option("--resource", "URI", m_resource, Tr::tr("Name this resource, not the published one; '' names none"));
    options.option("--auth-param", "NAME=VALUE", m_parameters,
                   Tr::tr("Add this to the sign-in's request; NAME= takes it out"));
    options.flag("--allow-private", m_allowPrivate, Tr::tr("Let a public server send us to private addresses"));
}

void ServerOptions::declareCallback(Options &options)
{
    options.option("--callback", "PORT|URL", m_callback, Tr::tr("Receive the browser there, on loopback"));
}

void ServerOptions::declare(Options &options)
{
    declareSettings(options);
    options.option("--as", "ASSISTANT", m_assistant, Tr::tr("Introduce ourselves as this one; see \"assistants\""));
    options.flag("--no-browser", m_noBrowser, Tr::tr("Print the sign-in page, and read its last address from stdin"));
    options.flag("--accept-provider", m_acceptsProvider, Tr::tr("Accept the issuer's faults that a refusal has named"));
    options.section(Tr::tr("Logging"));
    options.choice("--log-level", "LEVEL", mcp::logLevels(), m_logLevel, Tr::tr("Show the server's log from here up"));
    options.flag("-v,--verbose", m_verbose, Tr::tr("Show each exchange, and a stdio server's stderr"));
    options.section({});
}

Result<store::Server> ServerOptions::appliedTo(store::Server server) const
{
    if (server.isStdio() && !m_headers.isEmpty())
        return wrongUsage(Tr::tr("A stdio server takes no --header."), Tr::tr("Give it variables with --env."));
    if (!server.isStdio() && (!m_variables.isEmpty() || !m_workingFolder.isEmpty() || m_inheritsEnvironment))
        return wrongUsage(Tr::tr("--env, --inherit-env and --cwd are for stdio servers."),
                          Tr::tr("Give a URL headers with --header."));

    overridePath(server.workingFolder, m_workingFolder);
    server.inheritsEnvironment |= m_inheritsEnvironment;
    overrideText(server.protocolVersion, m_protocol);
    if (!m_assistant.isEmpty()) {
        const Result<assistants::Preset> preset = assistants::findAssistant(m_assistant);
        if (!preset)
            return fail(preset.error());
        server = assistants::imitating(*preset, server);
    }
    server.transport = store::transportNamed(m_transport).value_or(server.transport);
    server.caution = store::cautionNamed(m_caution).value_or(server.caution);
    server.account = m_account.value_or(server.account);
    for (const QString &root : m_roots)
        server.roots.append(QFileInfo(root).absoluteFilePath());
    overrideDuration(server.timeout, m_timeout);
    overrideDuration(server.timeLimit, m_timeLimit);
    return applySettings(server)
        .and_then([&] { return applyRoute(server.route); })
        .and_then([&] { return applySignIn(server.oauth); })
        .map([&] { return server; });
}

Result<> ServerOptions::applySettings(store::Server &server) const
{
    // No message here quotes what was given, since that may be a secret.
    QList<store::Setting> headers;
    for (const QString &line : m_headers) {
        const QString name = line.section(u':', 0, 0).trimmed();
        const QString value = line.section(u':', 1).trimmed();
        if (!line.contains(u':') || !isHeaderName(name) || value.contains(u'\n') || value.contains(u'\r'))
            return wrongUsage(Tr::tr("--header takes one line of the form \"Name: value\"."));
        headers.append({name, value, !value.isEmpty() && !m_plainNames.contains(name, Qt::CaseInsensitive)});
    }
    QList<store::Setting> variables;
    for (const QString &pair : m_variables) {
        if (pair.indexOf(u'=') < 1)
            return wrongUsage(Tr::tr("--env takes NAME=value."));
        const QString name = pair.section(u'=', 0, 0);
        const QString value = pair.section(u'=', 1);
        const bool secret = value.size() >= shortestUnnamedSecret || secrets::Redactor::looksSecret(name);
        variables.append({name, value, secret && !value.isEmpty() && !m_plainNames.contains(name)});
    }
    overrideSettings(server.headers, headers, Qt::CaseInsensitive);
    overrideSettings(server.environment, variables, Qt::CaseSensitive);
    return {};
}

Result<> ServerOptions::applyRoute(net::Route &route) const
{
    overridePath(route.caFile, m_caFile);
    overridePath(route.clientCertificateFile, m_certificateFile);
    overridePath(route.clientKeyFile, m_keyFile);
    if (m_proxy == u"none" || m_proxy == u"system") {
        route.proxy = m_proxy == u"none" ? net::Route::Proxy::None : net::Route::Proxy::System;
    } else if (!m_proxy.isEmpty()) {
        route.proxy = net::Route::Proxy::Custom;
        route.proxyUrl = QUrl(m_proxy);
        if (route.proxyUrl.host().isEmpty() || !QStringList{"http", "socks5"}.contains(route.proxyUrl.scheme()))
            return wrongUsage(Tr::tr("--proxy takes http://HOST:PORT, socks5://HOST:PORT, \"none\" or \"system\"."));
    }
    return {};
}

Result<> ServerOptions::applySignIn(store::OAuthSettings &oauth) const
{
    using Flow = store::OAuthSettings::Flow;
    const bool unattended = m_clientCredentials || !m_assertionFile.isEmpty();
    if (m_device && unattended)
        return wrongUsage(Tr::tr("--device goes with neither --client-credentials nor --assertion."));
    if (m_device || unattended)
        oauth.flow = m_device ? Flow::Device : Flow::ClientCredentials;
    if (m_scope)
        oauth.scope = m_scope;
    if (m_resource)
        oauth.resource = m_resource;
    oauth.allowPrivateAddresses |= m_allowPrivate;
    overrideText(oauth.clientId, m_clientId);
    if (!m_clientId.isEmpty())
        overrideText(oauth.clientSecret, qEnvironmentVariable("MCPDESK_CLIENT_SECRET"));
    overrideText(oauth.clientSecret, m_clientSecret);
    overrideText(oauth.clientIssuer, m_clientIssuer);
    overridePath(oauth.privateKeyFile, m_signingKeyFile);
    overrideText(oauth.keyId, m_keyId);
    oauth.clientAuth = store::clientAuthNamed(m_clientAuth).value_or(oauth.clientAuth);
    overridePath(oauth.assertionFile, m_assertionFile);
    overrideText(oauth.identityClientId, m_identityClientId);
    if (!m_identityEndpoint.isEmpty())
        oauth.identityEndpoint = QUrl(m_identityEndpoint);
    const Result<QList<store::Setting>> parameters = auth::readParameters(m_parameters);
    if (!parameters)
        return fail(parameters.error());
    overrideSettings(oauth.authorizationParameters, *parameters, Qt::CaseSensitive);
    if (m_callback.isEmpty())
        return {};
    oauth.callbackUrl = QUrl(m_callback.toUShort() > 0 ? "http://127.0.0.1:" + m_callback + "/callback" : m_callback);
    if (oauth.callbackUrl.scheme() != u"http" || !net::isLoopback(oauth.callbackUrl))
        return wrongUsage(Tr::tr("--callback takes a port, or a URL such as http://127.0.0.1:8976/callback."));
    return {};
}

desk::SessionOptions ServerOptions::sessionOptions() const
{
    using Policy = auth::Authenticator::Policy;
    const bool attended = canAsk() || !qEnvironmentVariableIsEmpty("BROWSER") || m_noBrowser || m_device;
    desk::SessionOptions options{.client = {.logLevel = m_logLevel},
                                 .signIn = attended ? Policy::SignInAndStepUp : Policy::Never};
    if (m_acceptsProvider)
        options.departures = auth::Authenticator::Departures::Accept;
    else if (canAsk())
        options.departures = auth::Authenticator::Departures::Ask;
    if (m_noBrowser)
        options.browser = auth::Browser();
    if (const std::optional<assistants::Preset> preset = assistant())
        options.client.identity = assistants::identityOf(*preset);
    return options;
}

std::optional<assistants::Preset> ServerOptions::assistant() const
{
    if (m_assistant.isEmpty())
        return {};
    const Result<assistants::Preset> preset = assistants::findAssistant(m_assistant);
    return preset ? std::optional(*preset) : std::nullopt;
}

} // namespace mcpdesk::cli

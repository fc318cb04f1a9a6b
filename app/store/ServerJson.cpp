#include "app/store/ServerJson.h"

#include "app/store/ServerSecrets.h"

#include <array>

#include <QCryptographicHash>

namespace mcpdesk::store {
namespace {

using json::Value;

constexpr std::array cautionKeywords{"none", "normal", "high"};
constexpr std::array transportKeywords{"detect", "http", "sse"};
constexpr std::array flowKeywords{"browser", "device", "client-credentials"};
constexpr std::array clientAuthKeywords{"auto", "none", "client_secret_post", "client_secret_basic"};
constexpr std::array proxyKeywords{"system", "none", "custom"};

template <class Enum, size_t Size>
std::optional<Enum> enumNamed(const std::array<const char *, Size> &keywords, const QString &keyword)
{
    const auto found = std::ranges::find(keywords, keyword);
    return found == keywords.end() ? std::nullopt : std::optional(static_cast<Enum>(found - keywords.begin()));
}

// What is at its default is left out, which keeps the file short enough to read.
template <class Enum, size_t Size> Value keywordIfSet(const std::array<const char *, Size> &keywords, Enum value)
{
    return value == Enum{} ? Value() : Value(keywords.at(static_cast<size_t>(value)));
}

Value ifSet(const Value &value)
{
    const bool empty = value.isFalse() || value.is("") || ((value.isArray() || value.isObject()) && value.size() == 0);
    return empty ? Value() : value;
}

Value durationAsJson(const std::optional<std::chrono::milliseconds> &duration)
{
    return duration ? Value(qint64{duration->count()}) : Value();
}

std::optional<std::chrono::milliseconds> durationFromJson(const Value &value)
{
    const std::optional<qint64> milliseconds = value.toInteger();
    return milliseconds ? std::optional(std::chrono::milliseconds(*milliseconds)) : std::nullopt;
}

Value settingsAsJson(const QList<Setting> &settings)
{
    Value list = Value::array();
    for (const Setting &setting : settings)
        list.append(
            Value::object({{"name", setting.name}, {"value", ifSet(setting.value)}, {"secret", setting.secret}}));
    return ifSet(list);
}

QList<Setting> settingsFromJson(const Value &list)
{
    QList<Setting> settings;
    for (const Value &item : list.items())
        settings.append({item["name"].toString(), item["value"].toString(), !item["secret"].isFalse()});
    return settings;
}

Value oauthAsJson(const OAuthSettings &oauth)
{
    return ifSet(Value::object({{"flow", keywordIfSet(flowKeywords, oauth.flow)},
                                {"scope", oauth.scope},
                                {"resource", oauth.resource},
                                {"clientId", ifSet(oauth.clientId)},
                                {"clientSecret", ifSet(oauth.clientSecret)},
                                {"clientIssuer", ifSet(oauth.clientIssuer)},
                                {"privateKeyFile", ifSet(oauth.privateKeyFile)},
                                {"assertionFile", ifSet(oauth.assertionFile)},
                                {"identityEndpoint", ifSet(oauth.identityEndpoint.toString())},
                                {"identityClientId", ifSet(oauth.identityClientId)},
                                {"callbackUrl", ifSet(oauth.callbackUrl.toString())},
                                {"allowPrivateAddresses", ifSet(oauth.allowPrivateAddresses)},
                                {"clientAuth", keywordIfSet(clientAuthKeywords, oauth.clientAuth)},
                                {"keyId", ifSet(oauth.keyId)},
                                {"authorizationParameters", settingsAsJson(oauth.authorizationParameters)}}));
}

OAuthSettings oauthFromJson(const Value &oauth)
{
    const auto optionalText = [&](const char *key) {
        return oauth[key].isString() ? std::optional(oauth[key].toString()) : std::nullopt;
    };
    using Flow = OAuthSettings::Flow;
    return {.flow = enumNamed<Flow>(flowKeywords, oauth["flow"].toString()).value_or(Flow{}),
            .scope = optionalText("scope"),
            .resource = optionalText("resource"),
            .clientId = oauth["clientId"].toString(),
            .clientSecret = oauth["clientSecret"].toString(),
            .clientIssuer = oauth["clientIssuer"].toString(),
            .privateKeyFile = oauth["privateKeyFile"].toString(),
            .callbackUrl = QUrl(oauth["callbackUrl"].toString()),
            .allowPrivateAddresses = oauth["allowPrivateAddresses"].isTrue(),
            .assertionFile = oauth["assertionFile"].toString(),
            .identityEndpoint = QUrl(oauth["identityEndpoint"].toString()),
            .identityClientId = oauth["identityClientId"].toString(),
            .clientAuth = clientAuthNamed(oauth["clientAuth"].toString()).value_or(OAuthSettings::ClientAuth{}),
            .keyId = oauth["keyId"].toString(),
            .authorizationParameters = settingsFromJson(oauth["authorizationParameters"])};
}

Value routeAsJson(const net::Route &route)
{
    return ifSet(Value::object({{"proxy", keywordIfSet(proxyKeywords, route.proxy)},
                                {"proxyUrl", ifSet(urlText(route.proxyUrl))},
                                {"caFile", ifSet(route.caFile)},
                                {"clientCertificateFile", ifSet(route.clientCertificateFile)},
                                {"clientKeyFile", ifSet(route.clientKeyFile)}}));
}

net::Route routeFromJson(const Value &route)
{
    using Proxy = net::Route::Proxy;
    return {.proxy = enumNamed<Proxy>(proxyKeywords, route["proxy"].toString()).value_or(Proxy{}),
            .proxyUrl = QUrl(route["proxyUrl"].toString()),
            .caFile = route["caFile"].toString(),
            .clientCertificateFile = route["clientCertificateFile"].toString(),
            .clientKeyFile = route["clientKeyFile"].toString()};
}

} // namespace

QString keyword(Server::Transport transport)
{
    return transportKeywords.at(static_cast<size_t>(transport));
}

std::optional<Server::Transport> transportNamed(const QString &keyword)
{
    return enumNamed<Server::Transport>(transportKeywords, keyword);
}

QString keyword(Server::Caution caution)
{
    return cautionKeywords.at(static_cast<size_t>(caution));
}

std::optional<Server::Caution> cautionNamed(const QString &keyword)
{
    return enumNamed<Server::Caution>(cautionKeywords, keyword);
}

QString idForName(const QString &name)
{
    return QString::fromLatin1(QCryptographicHash::hash(name.toUtf8(), QCryptographicHash::Sha256).toHex().left(32));
}

QString keyword(OAuthSettings::ClientAuth method)
{
    return clientAuthKeywords.at(static_cast<size_t>(method));
}

std::optional<OAuthSettings::ClientAuth> clientAuthNamed(const QString &keyword)
{
    return enumNamed<OAuthSettings::ClientAuth>(clientAuthKeywords, keyword);
}

Value toJson(const Server &withSecrets)
{
    const Server server = separateSecrets(withSecrets).server;
    return Value::object({{"name", server.name},
                          {"id", ifSet(server.id)},
                          {"url", ifSet(urlText(server.url))},
                          {"urlTemplate", ifSet(server.urlTemplate)},
                          {"transport", keywordIfSet(transportKeywords, server.transport)},
                          {"headers", settingsAsJson(server.headers)},
                          {"route", routeAsJson(server.route)},
                          {"account", ifSet(server.account)},
                          {"oauth", oauthAsJson(server.oauth)},
                          {"command", ifSet(server.command)},
                          {"environment", settingsAsJson(server.environment)},
                          {"workingFolder", ifSet(server.workingFolder)},
                          {"inheritsEnvironment", ifSet(server.inheritsEnvironment)},
                          {"protocolVersion", ifSet(server.protocolVersion)},
                          {"roots", ifSet(server.roots)},
                          {"timeoutMs", durationAsJson(server.timeout)},
                          {"timeLimitMs", durationAsJson(server.timeLimit)},
                          {"caution", server.caution == Server::Caution::Normal ? Value() : keyword(server.caution)},
                          {"importedFrom", ifSet(server.importedFrom)},
                          {"needsApproval", ifSet(server.needsApproval)},
                          {"keychainEntry", ifSet(server.unreadSecrets)}});
}

std::optional<Server> serverFromJson(const Value &entry)
{
    // A caution that is misspelt must not leave a server less guarded than was meant.
    const auto caution = entry["caution"].exists()
                             ? cautionNamed(entry["caution"].toString()).value_or(Server::Caution::High)
                             : Server::Caution::Normal;
    Server server{.name = entry["name"].toString(),
                  .id = entry["id"].toString(),
                  .url = QUrl(entry["url"].toString()),
                  .transport = transportNamed(entry["transport"].toString()).value_or(Server::Transport{}),
                  .headers = settingsFromJson(entry["headers"]),
                  .route = routeFromJson(entry["route"]),
                  .account = entry["account"].toString(),
                  .oauth = oauthFromJson(entry["oauth"]),
                  .command = entry["command"].toStringList(),
                  .environment = settingsFromJson(entry["environment"]),
                  .workingFolder = entry["workingFolder"].toString(),
                  .inheritsEnvironment = entry["inheritsEnvironment"].isTrue(),
                  .protocolVersion = entry["protocolVersion"].toString(),
                  .roots = entry["roots"].toStringList(),
                  .timeout = durationFromJson(entry["timeoutMs"]),
                  .timeLimit = durationFromJson(entry["timeLimitMs"]),
                  .caution = caution,
                  .importedFrom = entry["importedFrom"].toString(),
                  .urlTemplate = entry["urlTemplate"].toString(),
                  .needsApproval = entry["needsApproval"].isTrue(),
                  .unreadSecrets = entry["keychainEntry"].toString()};
    if (server.name.isEmpty() || server.address().isEmpty() || server.command.size() != entry["command"].size())
        return std::nullopt;
    return server;
}

} // namespace mcpdesk::store

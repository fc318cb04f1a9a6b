#include "app/auth/Records.h"

namespace mcpdesk::auth {
namespace {

using json::Value;

Value timeJson(const QDateTime &time)
{
    return time.isValid() ? Value(time.toMSecsSinceEpoch()) : Value();
}

QDateTime timeFrom(const Value &value)
{
    const std::optional<qint64> milliseconds = value.toInteger();
    return milliseconds ? QDateTime::fromMSecsSinceEpoch(*milliseconds, Qt::UTC) : QDateTime();
}

Value urlJson(const QUrl &url)
{
    return url.toString(QUrl::FullyEncoded);
}

std::optional<QStringList> scopesFrom(const Value &value)
{
    return value.isArray() ? std::optional(value.toStringList()) : std::nullopt;
}

Value credentialsJson(const Credentials &credentials)
{
    const auto &[binding, tokens] = credentials;
    return Value::object({{"issuer", binding.issuer},
                          {"tokenEndpoint", urlJson(binding.tokenEndpoint)},
                          {"revocationEndpoint", urlJson(binding.revocationEndpoint)},
                          {"resource", binding.resource},
                          {"client", toJson(binding.client)},
                          {"dpopKey", QString::fromLatin1(binding.dpopKey)},
                          {"accessToken", QString::fromUtf8(tokens.access)},
                          {"refreshToken", QString::fromUtf8(tokens.refresh)},
                          {"dpop", tokens.dpop},
                          {"issued", timeJson(tokens.issued)},
                          {"expires", timeJson(tokens.expires)},
                          {"scopes", tokens.scopes},
                          {"refreshNamesScopes", tokens.refreshNamesScopes},
                          {"refreshIsReusable", tokens.refreshIsReusable}});
}

Credentials credentialsFrom(const Value &value)
{
    return {{.issuer = value["issuer"].toString(),
             .tokenEndpoint = QUrl(value["tokenEndpoint"].toString()),
             .revocationEndpoint = QUrl(value["revocationEndpoint"].toString()),
             .resource = value["resource"].toString(),
             .client = clientFrom(value["client"]),
             .dpopKey = value["dpopKey"].toUtf8()},
            {.access = value["accessToken"].toUtf8(),
             .refresh = value["refreshToken"].toUtf8(),
             .dpop = value["dpop"].isTrue(),
             .issued = timeFrom(value["issued"]),
             .expires = timeFrom(value["expires"]),
             .scopes = scopesFrom(value["scopes"]),
             .refreshNamesScopes = value["refreshNamesScopes"].isTrue(),
             .refreshIsReusable = value["refreshIsReusable"].isTrue()}};
}

Value reachJson(const store::Server &server)
{
    Value headers = Value::array();
    for (const store::Setting &header : server.headers)
        headers.append(Value::array({header.name, header.value, header.secret}));
    return Value::object({{"name", server.label()},
                          {"url", urlJson(server.url)},
                          {"headers", headers},
                          {"proxy", int(server.route.proxy)},
                          {"proxyUrl", urlJson(server.route.proxyUrl)},
                          {"caFile", server.route.caFile},
                          {"clientCertificateFile", server.route.clientCertificateFile},
                          {"clientKeyFile", server.route.clientKeyFile},
                          {"allowPrivateAddresses", server.oauth.allowPrivateAddresses}});
}

store::Server reachFrom(const Value &value)
{
    store::Server server{.name = value["name"].toString(), .url = QUrl(value["url"].toString())};
    for (const Value &header : value["headers"].items())
        server.headers.append({header.at(0).toString(), header.at(1).toString(), header.at(2).isTrue()});
    server.route = {.proxy = static_cast<net::Route::Proxy>(value["proxy"].toInteger().value_or(0)),
                    .proxyUrl = QUrl(value["proxyUrl"].toString()),
                    .caFile = value["caFile"].toString(),
                    .clientCertificateFile = value["clientCertificateFile"].toString(),
                    .clientKeyFile = value["clientKeyFile"].toString()};
    server.oauth.allowPrivateAddresses = value["allowPrivateAddresses"].isTrue();
    return server;
}

} // namespace

Value toJson(const Grant &grant)
{
    return Value::object({{"id", grant.id},
                          {"server", grant.server},
                          {"url", urlJson(grant.url)},
                          {"account", grant.account},
                          {"issuer", grant.issuer},
                          {"resource", grant.resource},
                          {"clientId", grant.clientId},
                          {"scopes", grant.scopes},
                          {"granted", timeJson(grant.granted)},
                          {"expires", timeJson(grant.expires)},
                          {"refreshable", grant.refreshable},
                          {"person", grant.identity.person},
                          {"organization", grant.identity.organization},
                          {"connectionId", grant.identity.connectionId},
                          {"organizationId", grant.identity.organizationId}});
}

Grant grantFrom(const Value &value)
{
    return {.id = value["id"].toString(),
            .server = value["server"].toString(),
            .url = QUrl(value["url"].toString()),
            .account = value["account"].toString(),
            .issuer = value["issuer"].toString(),
            .resource = value["resource"].toString(),
            .clientId = value["clientId"].toString(),
            .scopes = value["scopes"].toStringList(),
            .granted = timeFrom(value["granted"]),
            .expires = timeFrom(value["expires"]),
            .refreshable = value["refreshable"].isTrue(),
            .identity = {.person = value["person"].toString(),
                         .organization = value["organization"].toString(),
                         .connectionId = value["connectionId"].toString(),
                         .organizationId = value["organizationId"].toString()}};
}

Value toJson(const Client &client)
{
    return Value::object({{"id", client.id},
                          {"secret", client.secret.isEmpty() ? Value() : client.secret},
                          {"privateKeyFile", client.privateKeyFile.isEmpty() ? Value() : client.privateKeyFile},
                          {"keyId", client.keyId.isEmpty() ? Value() : client.keyId},
                          {"authMethod", keyword(client.proof)},
                          {"callback", urlJson(client.callback)},
                          {"ceiling", client.ceiling},
                          {"closedScopes", client.closedScopes},
                          {"expires", timeJson(client.expires)}});
}

Client clientFrom(const Value &value)
{
    return {.id = value["id"].toString(),
            .secret = value["secret"].toString(),
            .privateKeyFile = value["privateKeyFile"].toString(),
            .keyId = value["keyId"].toString(),
            .proof = proofNamed(value["authMethod"].toString()).value_or(Client::Proof::None),
            .callback = QUrl(value["callback"].toString()),
            .ceiling = scopesFrom(value["ceiling"]),
            .closedScopes = value["closedScopes"].toStringList(),
            .expires = timeFrom(value["expires"])};
}

Value toJson(const Record &record)
{
    Value replaced = Value::array();
    for (const Credentials &credentials : record.replaced)
        replaced.append(credentialsJson(credentials));
    return Value::object(
        {{"current", credentialsJson(record.current)}, {"replaced", replaced}, {"server", reachJson(record.server)}});
}

Record recordFrom(const Value &value)
{
    Record record{.current = credentialsFrom(value["current"]), .server = reachFrom(value["server"])};
    for (const Value &credentials : value["replaced"].items())
        record.replaced += credentialsFrom(credentials);
    return record;
}

} // namespace mcpdesk::auth

#include "tests/auth/MockServer.h"

namespace mcpdesk::test {
namespace {

MockServer::Fields fieldsOf(const net::Incoming &incoming)
{
    return auth::decodeForm(incoming.body.isEmpty() ? incoming.url.query(QUrl::FullyEncoded) : incoming.body);
}

void sendJson(net::Reply *reply, int status, const json::Value &value)
{
    reply->send(status, {{"Content-Type", "application/json"}}, json::print(value));
}

} // namespace

MockServer::MockServer()
    : m_resource([this](const auto &incoming, auto *reply) { take(incoming, reply); }),
      m_issuer([this](const auto &incoming, auto *reply) { take(incoming, reply); })
{
    if (!m_resource.listen({}) || !m_issuer.listen({}))
        qFatal("No loopback port is free.");
    challenge = "Bearer";
    iss = issuer();
    resourceMetadata = json::Value::object({{"resource", url().toString()},
                                            {"authorization_servers", QStringList{issuer()}},
                                            {"scopes_supported", QStringList{"read"}}});
    serverMetadata = json::Value::object({{"issuer", issuer()},
                                          {"authorization_endpoint", m_issuer.url("/authorize").toString()},
                                          {"token_endpoint", m_issuer.url("/token").toString()},
                                          {"registration_endpoint", m_issuer.url("/register").toString()},
                                          {"revocation_endpoint", m_issuer.url("/revoke").toString()},
                                          {"scopes_supported", QStringList{"read", "write", "offline_access"}},
                                          {"code_challenge_methods_supported", QStringList{"S256"}},
                                          {"authorization_response_iss_parameter_supported", true}});
}

net::Listener::Handler MockServer::replying(int status, const QByteArray &body, const net::Headers &headers)
{
    return [=](const net::Incoming &, net::Reply *reply) { reply->send(status, headers, body); };
}

void MockServer::refuseUnless(const QString &path, std::function<bool(const Seen &)> acceptable,
                              net::Listener::Handler refusal)
{
    always[path] = [this, acceptable = std::move(acceptable),
                    refusal = std::move(refusal)](const net::Incoming &incoming, net::Reply *reply) {
        if (acceptable({incoming, fieldsOf(incoming)}))
            answer(incoming, reply);
        else
            refusal(incoming, reply);
    };
}

void MockServer::take(const net::Incoming &incoming, net::Reply *reply)
{
    m_seen[incoming.url.path()].append({incoming, fieldsOf(incoming)});
    if (const net::Listener::Handler special = once.take(incoming.url.path()))
        special(incoming, reply);
    else if (const net::Listener::Handler standing = always.value(incoming.url.path()))
        standing(incoming, reply);
    else
        answer(incoming, reply);
}

void MockServer::answer(const net::Incoming &incoming, net::Reply *reply)
{
    const QString path = incoming.url.path();
    if (path == u"/mcp") {
        guard(incoming, reply);
    } else if (path == u"/.well-known/oauth-protected-resource/mcp") {
        sendJson(reply, 200, resourceMetadata);
    } else if (path == u"/.well-known/oauth-authorization-server/tenant") {
        sendJson(reply, 200, serverMetadata);
    } else if (path == u"/register") {
        json::Value client = *json::parse(incoming.body);
        client.set("client_id", *clients.insert("client-" + QString::number(++m_serial)));
        if (!client["token_endpoint_auth_method"].is("none"))
            client.set("client_secret", "opaque-secret-" + QString::number(m_serial));
        sendJson(reply, 201, client);
    } else if (path == u"/authorize") {
        authorize(fieldsOf(incoming), reply);
    } else if (path == u"/token") {
        issueTokens(fieldsOf(incoming), reply);
    } else if (path == u"/revoke") {
        refreshTokens.remove(fieldsOf(incoming)["token"]);
        reply->send(200);
    } else {
        reply->send(404);
    }
}

void MockServer::guard(const net::Incoming &incoming, net::Reply *reply) const
{
    const QString token = incoming.headers.value("Authorization").mid(7);
    if (!accessTokens.contains(token))
        reply->send(401, {{"WWW-Authenticate", challenge}});
    else if (!accessTokens[token].contains(neededScope))
        reply->send(403, {{"WWW-Authenticate", "Bearer error=insufficient_scope, scope=" + neededScope.toUtf8()}});
    else
        reply->send(200, {}, "{}");
}

void MockServer::authorize(const Fields &fields, net::Reply *reply)
{
    if (!clients.contains(fields["client_id"]))
        return reply->send(400, {}, R"({"error":"invalid_client"})");
    const QString code = "code-" + QString::number(++m_serial);
    m_codes[code] = fields["scope"];
    const QByteArray query = auth::encodeForm({{"code", code}, {"state", fields["state"]}, {"iss", iss}});
    reply->send(302, {{"Location", fields["redirect_uri"].toUtf8() + '?' + query}});
}

void MockServer::issueTokens(const Fields &fields, net::Reply *reply)
{
    if (fields.contains("client_id") && !clients.contains(fields["client_id"]))
        return reply->send(401, {}, R"({"error":"invalid_client"})");
    const bool refreshing = fields.contains("refresh_token");
    QHash<QString, QString> &valid = refreshing ? refreshTokens : m_codes;
    const QString presented = fields[refreshing ? "refresh_token" : "code"];
    if (!valid.contains(presented))
        return reply->send(400, {}, R"({"error":"invalid_grant"})");
    const QString scope = valid.take(presented);
    const QString serial = QString::number(++m_serial);
    json::Value tokens = json::Value::object(
        {{"access_token", "opaque-access-" + serial}, {"token_type", "Bearer"}, {"expires_in", lifetime}});
    accessTokens["opaque-access-" + serial] = scope;
    if (scope.contains(u"offline_access")) {
        refreshTokens["opaque-refresh-" + serial] = scope;
        tokens.set("refresh_token", "opaque-refresh-" + serial);
    }
    sendJson(reply, 200, tokens);
}

} // namespace mcpdesk::test

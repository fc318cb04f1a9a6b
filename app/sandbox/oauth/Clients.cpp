#include "app/sandbox/oauth/Clients.h"

#include "app/sandbox/site/Control.h"

#include <algorithm>

namespace mcpdesk::sandbox {
namespace {

constexpr int maxClientNameLength = 100;
constexpr int maxRedirectUris = 10;
constexpr int maxUnconsentedClients = 30;
constexpr int maxUnconsentedClientsPerMinute = 6;

void requireOfMetadata(bool met, const QString &rule)
{
    if (!met)
        throw Refusal(errorResponse("invalid_client_metadata", rule));
}

bool isLoopbackRedirect(const QString &uri)
{
    return isLoopbackHttp(QUrl(uri));
}

bool isAllowedRedirect(const Value &uri)
{
    const QString text = uri.toString();
    return isCallbackUrl(text) && (QUrl(text).scheme() == "https" || isLoopbackRedirect(text));
}

} // namespace

QStringList splitScopes(const QString &text)
{
    QStringList scopes = text.split(' ', Qt::SkipEmptyParts);
    scopes.removeDuplicates();
    return scopes;
}

bool containsAll(const QStringList &whole, const QStringList &parts)
{
    return std::ranges::all_of(parts, [&](const QString &part) { return whole.contains(part); });
}

bool Client::mayRedirectTo(const QString &uri) const
{
    if (redirectUris.contains(uri))
        return true;
    return anyLoopbackPort && isCallbackUrl(uri) && isLoopbackRedirect(uri) &&
           std::ranges::any_of(redirectUris,
                               [&](const QString &known) { return QUrl(known).matches(QUrl(uri), QUrl::RemovePort); });
}

Clients::Clients(Site &site, const Policy &policy) : m_site(site), m_policy(policy)
{
    site.router.add("POST", policy.endpointPath + "register", handledBy(this, &Clients::registerClient));
    addControlRoute(site, "POST", "client-documents", handledBy(this, &Clients::addDocument));
}

Client *Clients::find(const QString &id)
{
    const auto found = m_clients.find(id);
    if (found == m_clients.end())
        return nullptr;
    const std::optional<Time> since = found->second.unconsentedSince;
    return m_policy.quotas && since && *since + 1h <= m_site.clock.now() ? nullptr : &found->second;
}

QStringList Clients::scopes() const
{
    QStringList names;
    for (const Value &scope : m_site.about["scopes"].items())
        names.append(scope["name"].toString());
    return names;
}

QStringList Clients::openScopes() const
{
    QStringList names = scopes();
    for (const Value &closed : Table(m_site.about["scopes"]).where({{"closed", true}}))
        names.removeOne(closed["name"].toString());
    return names;
}

QStringList Clients::grantTypes() const
{
    QStringList types{"authorization_code", "refresh_token"};
    if (m_policy.deviceFlow)
        types.append(deviceGrantType);
    return types;
}

Client Clients::describedBy(const Value &metadata) const
{
    const Value &uris = metadata["redirect_uris"];
    const Client client{.name = metadata["client_name"].toString().trimmed(),
                        .redirectUris = uris.toStringList(),
                        .grantTypes = orElse(metadata["grant_types"], grantTypes().first(2)).toStringList(),
                        .scopes = openScopes()};
    requireOfMetadata(!client.name.isEmpty() && client.name.size() <= maxClientNameLength,
                      "client_name must have 1 to 100 characters.");
    requireOfMetadata(!client.grantTypes.isEmpty() && containsAll(grantTypes(), client.grantTypes),
                      "grant_types may hold only: " + grantTypes().join(", ") + '.');
    requireOfMetadata(uris.size() <= maxRedirectUris && std::ranges::all_of(uris.items(), isAllowedRedirect),
                      "redirect_uris holds up to 10 URLs, each https or loopback http, without user info or fragment.");
    requireOfMetadata(!client.redirectUris.isEmpty() || !client.grantTypes.contains("authorization_code"),
                      "A client of the authorization code flow needs a redirect URI.");
    requireOfMetadata(containsAll({"code"}, metadata["response_types"].toStringList()),
                      "The only response type is code.");
    requireOfMetadata(orElse(metadata["token_endpoint_auth_method"], "none").is("none"),
                      "Clients are public: token_endpoint_auth_method must be none.");
    return client;
}

void Clients::checkQuota()
{
    if (!m_policy.quotas || !m_site.faults.isOn(Fault::StrictLimits))
        return;
    const auto unconsentedWithin = [this](Duration span) {
        return std::ranges::count_if(
            m_clients, [&](const auto &entry) { return entry.second.unconsentedSince > m_site.clock.now() - span; });
    };
    if (unconsentedWithin(1min) >= maxUnconsentedClientsPerMinute || unconsentedWithin(1h) >= maxUnconsentedClients)
        throw Refusal(errorResponse("temporarily_unavailable", "Too many clients are waiting for consent.", 429));
}

Response Clients::registerClient(const Request &request)
{
    m_policy.gate(OAuthEndpoint::Register);
    const Value metadata = request.fields();
    Client client = describedBy(metadata);
    checkQuota();
    client.id = newSecret(m_policy.secretPrefix + "client_");
    client.unconsentedSince = m_site.clock.now();
    Value reply = Value::object({{"client_id", client.id},
                                 {"client_id_issued_at", wholeSeconds(m_site.clock.now().time_since_epoch())},
                                 {"client_name", client.name},
                                 {"redirect_uris", client.redirectUris},
                                 {"grant_types", client.grantTypes},
                                 {"response_types", QStringList{"code"}},
                                 {"token_endpoint_auth_method", "none"}});
    if (m_policy.nativeRegistration) {
        client.anyLoopbackPort = metadata["application_type"].is("native");
        if (!client.anyLoopbackPort && std::ranges::any_of(client.redirectUris, isLoopbackRedirect))
            return errorResponse("invalid_redirect_uri", "A loopback callback needs application_type native.");
        reply.set("application_type", client.anyLoopbackPort ? "native" : "web");
    }
    if (m_policy.scopeCeiling) {
        const QStringList open = openScopes();
        client.scopes = splitScopes(orElse(metadata["scope"], open.join(' ')).toString());
        for (const QString &scope : std::as_const(client.scopes)) {
            if (!open.contains(scope))
                return errorResponse("invalid_scope", "cannot request scope " + scope);
        }
        reply.set("scope", client.scopes.join(' '));
    }
    m_clients.emplace(client.id, client);
    ++m_site.counters.registrations;
    return Response::ofJson(reply, 201);
}

Response Clients::addDocument(const Request &request)
{
    const Value document = request.fields();
    Client client = describedBy(document);
    client.id = document["client_id"].toString();
    const QUrl url(client.id);
    requireOfMetadata(isCallbackUrl(client.id) && url.scheme() == "https" && url.path().size() > 1,
                      "A document's client_id is an https URL with a path.");
    const Value &type = document["application_type"];
    client.anyLoopbackPort =
        type.exists() ? type.is("native") : std::ranges::all_of(client.redirectUris, isLoopbackRedirect);
    m_clients.insert_or_assign(client.id, client);
    m_hasDocuments = true;
    return Response::ofJson(document, 201);
}

} // namespace mcpdesk::sandbox

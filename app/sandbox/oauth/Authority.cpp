#include "app/sandbox/oauth/Authority.h"

namespace mcpdesk::sandbox {
namespace {

constexpr auto resourceMetadataPath = "/.well-known/oauth-protected-resource";

} // namespace

Authority::Authority(Site &site, Accounts &accounts, Policy given)
    : policy(std::move(given)),
      clients(site, policy),
      grants(site, policy),
      authorizations(site, policy, clients, grants),
      consent(site, policy, accounts, grants, authorizations),
      m_site(site)
{
    const auto publish = [this](const QString &path, Value (Authority::*document)() const) {
        m_site.router.add("GET", path, [this, document](const Request &) {
            policy.gate(OAuthEndpoint::Discovery);
            return Response::ofJson((this->*document)());
        });
    };
    publish(resourceMetadataPath + site.about["mcpPath"].toString(), &Authority::resourceMetadata);
    publish("/.well-known/oauth-authorization-server" + policy.issuerPath, &Authority::serverMetadata);
    if (policy.issuerPath.isEmpty())
        publish(resourceMetadataPath, &Authority::resourceMetadata);
}

QString Authority::challenge(const QString &parameters) const
{
    const QString url = m_site.origin + resourceMetadataPath + m_site.about["mcpPath"].toString();
    return "Bearer resource_metadata=\"" + url + '"' + (parameters.isEmpty() ? QString() : ", " + parameters);
}

Value Authority::resourceMetadata() const
{
    QStringList scopes = clients.scopes();
    scopes.removeOne("offline_access");
    Value metadata = Value::object({{"resource", m_site.mcpUrl()},
                                    {"authorization_servers", QStringList{m_site.origin + policy.issuerPath}},
                                    {"scopes_supported", scopes},
                                    {"bearer_methods_supported", QStringList{"header"}},
                                    {"resource_name", m_site.about["service"]}});
    if (!policy.documentationPath.isEmpty())
        metadata.set("resource_documentation", m_site.origin + policy.documentationPath);
    return metadata;
}

Value Authority::serverMetadata() const
{
    const QString base = m_site.origin + policy.endpointPath;
    return Value::object(
        {{"issuer", m_site.origin + policy.issuerPath},
         {"authorization_endpoint", m_site.browserOrigin() + policy.endpointPath + "authorize"},
         {"token_endpoint", base + "token"},
         {"registration_endpoint", base + "register"},
         {"revocation_endpoint", base + "revoke"},
         {"device_authorization_endpoint", policy.deviceFlow ? Value(base + "device_authorization") : Value()},
         {"response_types_supported", QStringList{"code"}},
         {"grant_types_supported", clients.grantTypes()},
         {"token_endpoint_auth_methods_supported", QStringList{"none"}},
         {"revocation_endpoint_auth_methods_supported", QStringList{"none"}},
         {"code_challenge_methods_supported", QStringList{"S256"}},
         {"scopes_supported", clients.scopes()},
         {"authorization_response_iss_parameter_supported", true},
         {"client_id_metadata_document_supported", clients.hasDocuments()}});
}

} // namespace mcpdesk::sandbox

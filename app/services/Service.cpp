#include "app/services/Service.h"

#include "app/net/Address.h"

namespace mcpdesk::services {

Service recognise(const QUrl &url, const mcp::ServerInfo &info, const QStringList &scopes)
{
    if (info.name.startsWith("paperclip", Qt::CaseInsensitive) || scopes.contains("paperclip:read") ||
        url.path() == u"/mcp/paperclip")
        return Service::Paperclip;
    if (info.name.startsWith("deputise", Qt::CaseInsensitive) || info.instructions.contains("deputise://docs/"))
        return Service::Deputise;
    return Service::Other;
}

bool isPaperclipTool(const mcp::Tool &tool)
{
    return tool.name().startsWith("paperclip_");
}

std::optional<ToolRead> identityRead(Service service)
{
    if (service == Service::Paperclip)
        return ToolRead{"paperclip_connection"};
    return std::nullopt;
}

auth::Identity readIdentity(const json::Value &content)
{
    auth::Identity identity;
    identity.person = content["user"]["name"].toString();
    identity.organization = content["company"]["name"].toString();
    identity.organizationId = content["companyId"].toString();
    identity.connectionId = content["connectionId"].toString();
    return identity;
}

QString organizationField(Service service, const json::Value &schema)
{
    const bool required = schema["required"].toStringList().contains("companyId");
    return service == Service::Paperclip && required ? "companyId" : QString();
}

Error explained(Service service, Error error)
{
    if (service == Service::Paperclip && error.httpStatus == 503 && error.cause.contains("temporarily_unavailable")) {
        error.cause = Tr::tr("Assistant connections are switched off on this Paperclip instance (HTTP 503).");
        error.advice = Tr::tr("An administrator can switch on \"Assistant connections (MCP)\" in its Experimental "
                              "settings (enablePublicMcp). Signing in again will not help. Connections can still be "
                              "listed and revoked, and delegated work goes on.");
        error.remedy = error.mayHaveRun ? Error::Remedy::None : Error::Remedy::Retry;
    }
    return error;
}

QUrl managementPage(Service service, const QUrl &url)
{
    return {net::originOf(url) + (service == Service::Paperclip ? "/assistant-connections" : "/")};
}

QString revocationCaveat(Service service)
{
    switch (service) {
    case Service::Paperclip:
        return Tr::tr("Tasks that were already delegated keep running, and changes already made stay.");
    case Service::Deputise:
        return Tr::tr("An access token that was already issued may work for up to five more minutes.");
    case Service::Other:
        break;
    }
    return {};
}

} // namespace mcpdesk::services

#include "app/sandbox/deputise/ConsentRoutes.h"

namespace mcpdesk::sandbox::deputise {
namespace {

/// One for each client, with the scopes of its newest grant.
std::vector<Grant> consentsAmong(const std::vector<Grant> &grants)
{
    std::vector<Grant> consents;
    for (const Grant &grant : grants) {
        if (grant.consentDeleted)
            continue;
        if (const auto known = std::ranges::find(consents, grant.clientId, &Grant::clientId); known != consents.end())
            known->scopes = grant.scopes;
        else
            consents.push_back(grant);
    }
    return consents;
}

Grant consentWith(const std::vector<Grant> &grants, QString Grant::*field, const Value &wanted)
{
    const std::vector<Grant> consents = consentsAmong(grants);
    const auto found = std::ranges::find(consents, wanted.toString(), field);
    if (found == consents.end())
        throw Refusal(errorResponse("not_found", "This account has no such consent.", 404));
    return *found;
}

} // namespace

void addConsentRoutes(Site &site, const Accounts &accounts, Grants &grants)
{
    Router &router = site.router;
    router.add("GET", "/api/auth/ok", [](const Request &) { return Response::ofJson(Value::object({{"ok", true}})); });
    router.add("GET", "/api/auth/oauth2/get-consents", [&accounts, &grants](const Request &request) {
        Value list = Value::array();
        for (const Grant &consent : consentsAmong(grants.of(accounts.apiCaller(request)))) {
            list.append(Value::object({{"id", consent.id},
                                       {"clientId", consent.clientId},
                                       {"scopes", consent.scopes},
                                       {"createdAt", consent.createdAt}}));
        }
        return Response::ofJson(list);
    });
    router.add("GET", "/api/auth/oauth2/public-client", [&accounts, &grants](const Request &request) {
        const Grant consent =
            consentWith(grants.of(accounts.apiCaller(request)), &Grant::clientId, request.query()["client_id"]);
        return Response::ofJson(Value::object({{"client_id", consent.clientId}, {"client_name", consent.clientName}}));
    });
    router.add("POST", "/api/auth/oauth2/delete-consent", [&accounts, &grants](const Request &request) {
        const Account &account = accounts.apiCaller(request);
        grants.deleteConsent(account, consentWith(grants.of(account), &Grant::id, request.fields()["id"]).clientId);
        return Response();
    });
}

} // namespace mcpdesk::sandbox::deputise

#pragma once

#include "app/auth/Registration.h"
#include "app/auth/Scopes.h"

// What a sign-in gives up to get past an issuer's refusal.

namespace mcpdesk::auth {

/// Registers with `request`. While the refusal names a part that MCP Desk can do without, it tries again without it.
void registerWithConcessions(GuardedHttp &http, const ServerMetadata &server, const json::Value &request,
                             const WantedScopes &scopes, QObject *context, Answered<Client> done);

/// After a refused authorization, changes in `scopes` or `discovery` what the issuer objects to. Gives nothing
/// where another try is of no use.
std::optional<net::SeenFault> concede(const Refusal &refusal, const store::Server &server, Discovery &discovery,
                                      WantedScopes &scopes);

} // namespace mcpdesk::auth

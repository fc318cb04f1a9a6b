#pragma once

#include "app/auth/Tokens.h"

namespace mcpdesk::auth {

/// Gets tokens with no user at hand: by the client's own credentials; or, where the settings name an assertion
/// file, by the JWT in it (RFC 7523), which an identity provider may first have to exchange (RFC 8693).
void requestUnattended(GuardedHttp &http, Binding &binding, const QStringList &scopes, QObject *context,
                       Answered<Tokens> done);

} // namespace mcpdesk::auth

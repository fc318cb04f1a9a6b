#pragma once

#include "app/auth/GrantStore.h"
#include "app/auth/Grants.h"

namespace mcpdesk::auth {

/// How many replaced sign-ins a grant remembers.
constexpr qsizetype maxReplacedGrants = 8;

/// Revokes a grant and those that it replaced, then erases it. With no `http`, it goes the way it was signed in.
void endGrant(Grants &grants, std::shared_ptr<GuardedHttp> http, const QString &id, QObject *context,
              Callback<Revocation> done);

/// Stores a new sign-in, then revokes those that it replaces. The issuer may hold those of the same client, or with
/// `sharesGrantsOfAll` of any, as one grant with the new one, so these are kept to be revoked with it.
void replaceGrant(Grants &grants, std::shared_ptr<GuardedHttp> http, const Credentials &fresh, bool sharesGrantsOfAll,
                  QObject *context, Callback<Grant> done);

} // namespace mcpdesk::auth

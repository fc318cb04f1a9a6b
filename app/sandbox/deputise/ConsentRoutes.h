#pragma once

#include "app/sandbox/oauth/Grants.h"

namespace mcpdesk::sandbox::deputise {

/// Adds Better Auth's stock routes that list and delete consents. Deleting one leaves its tokens working.
void addConsentRoutes(Site &site, const Accounts &accounts, Grants &grants);

} // namespace mcpdesk::sandbox::deputise

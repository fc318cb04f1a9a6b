#pragma once

#include "app/desk/CallRequest.h"

/// Decides whether a call may leave, must be asked about, or is refused.
namespace mcpdesk::desk {

/// What the gate knows besides the request.
struct GateFacts {
    store::Target target; ///< Where the call would go.
    store::Server::Caution caution = store::Server::Caution::Normal;
    store::CallId twin = 0; ///< An unsettled write with the same arguments.
    QList<Concern> ofService;
};

/// The caution that holds for this call. With None, the gate needs neither the twin nor the service's concerns.
store::Server::Caution cautionFor(const CallRequest &request, const store::Server &server);
/// What a person must agree to first; none lets the call go. Fails where no answer would let it go.
Result<QList<Concern>> concernsAbout(const CallRequest &request, const GateFacts &facts);
/// Fails unless a write that went to `origin` may be retried at `target`.
Result<> checkRetryTarget(const store::Target &origin, const store::Target &target);

} // namespace mcpdesk::desk

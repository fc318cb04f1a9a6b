#pragma once

#include "app/gateway/Responder.h"
#include "app/vendors/AssistantSetup.h"

namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::gateway {

/// The ways in which an assistant's messages are passed to a real server. Both record its calls.
enum class Relay {
    Proxy, ///< Translates where the two share no protocol era.
    Tap,   ///< Changes nothing, so that the assistant's own failure shows.
};

/// It must not outlive the session.
std::unique_ptr<Responder> makeRelay(Relay relay, desk::Session &session);
/// How an assistant starts that relay for this session's server, in this profile.
vendors::Launch launchOf(Relay relay, const desk::Session &session);

} // namespace mcpdesk::gateway

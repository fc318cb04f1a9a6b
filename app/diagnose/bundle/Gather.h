#pragma once

#include "app/diagnose/bundle/Bundle.h"
#include "app/store/Server.h"

namespace mcpdesk::desk {
class Desk;
}

namespace mcpdesk::diagnose {

constexpr int maxBundleCalls = 200;
constexpr int maxBundleExchanges = 500;

/// Gathers what the profile has recorded of `server`, or of all if there is none: calls, traffic,
/// the last catalog and the doctor's last report. It contacts no server. The desk's redactor learns the
/// secrets of the servers concerned, so toJson() must be given that one.
void gatherBundle(desk::Desk &desk, const std::optional<store::Server> &server, QObject *context,
                  Callback<Bundle> done);

} // namespace mcpdesk::diagnose

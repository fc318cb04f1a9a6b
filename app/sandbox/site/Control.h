#pragma once

#include "app/sandbox/site/Site.h"

namespace mcpdesk::sandbox {

/// Adds the home page and the control API under /_sandbox/. `faultSet` is called after each change of a switch.
void addControlRoutes(Site &site, const std::function<void()> &faultSet);
/// Adds /_sandbox/`name`, closed to other sites' pages.
void addControlRoute(Site &site, const QString &method, const QString &name, const Router::Handler &handler);

} // namespace mcpdesk::sandbox

#pragma once

#include "app/vendors/calls/Guidance.h"

namespace mcpdesk::ui {

class Banner;
class Shell;

/// Shows the guidance, with buttons for more access, the web page and the reference; hides the banner if there is none.
void showGuidance(Banner &banner, Shell &shell, const vendors::Guidance &guidance);

} // namespace mcpdesk::ui

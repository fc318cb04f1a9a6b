#pragma once

#include "app/store/Profile.h"

namespace mcpdesk::ui {

/// Installs mcpdesk_LANGUAGE.qm for the user's language, if the profile or the installation has a folder
/// `translations` with one. Call it before making a widget.
void installTranslation(const store::Profile &profile);

} // namespace mcpdesk::ui

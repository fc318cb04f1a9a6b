#pragma once

namespace mcpdesk::ui {

/// Until Enter or Space is next pressed anew, the repeats of a key that is being held reach no widget or shortcut.
/// QShortcut::setAutoRepeat is not enough, since under load Qt takes some of X11's repeats for new presses.
void ignoreHeldKey();

} // namespace mcpdesk::ui

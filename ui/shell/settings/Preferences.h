#pragma once

class QWidget;

namespace mcpdesk::desk {
class Desk;
}

namespace mcpdesk::ui {

class WindowState;

/// The sheet with the theme, the size of the history, and where data is kept.
QWidget *makePreferences(desk::Desk &desk, WindowState &state);

} // namespace mcpdesk::ui

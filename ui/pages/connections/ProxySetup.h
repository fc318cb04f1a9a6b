#pragma once

class QWidget;

namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::ui {

/// The text that makes an assistant reach this server through `mcpdesk-cli proxy`.
QWidget *makeProxySetup(desk::Session &session);

} // namespace mcpdesk::ui

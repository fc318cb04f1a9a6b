#include "app/base/Log.h"

namespace mcpdesk {

Q_LOGGING_CATEGORY(secretsLog, "mcpdesk.secrets", QtWarningMsg)
Q_LOGGING_CATEGORY(netLog, "mcpdesk.net", QtWarningMsg)
Q_LOGGING_CATEGORY(storeLog, "mcpdesk.store", QtWarningMsg)
Q_LOGGING_CATEGORY(authLog, "mcpdesk.auth", QtWarningMsg)
Q_LOGGING_CATEGORY(mcpLog, "mcpdesk.mcp", QtWarningMsg)
Q_LOGGING_CATEGORY(deskLog, "mcpdesk.desk", QtWarningMsg)
Q_LOGGING_CATEGORY(gatewayLog, "mcpdesk.gateway", QtWarningMsg)

} // namespace mcpdesk

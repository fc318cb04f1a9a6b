#pragma once

#include <QLoggingCategory>

// Why each layer chose a branch, for a bug report. All are off until QT_LOGGING_RULES="mcpdesk.*=true", and
// secrets::maskLog masks what they print.
namespace mcpdesk {

Q_DECLARE_LOGGING_CATEGORY(secretsLog)
Q_DECLARE_LOGGING_CATEGORY(netLog)
Q_DECLARE_LOGGING_CATEGORY(storeLog)
Q_DECLARE_LOGGING_CATEGORY(authLog)
Q_DECLARE_LOGGING_CATEGORY(mcpLog)
Q_DECLARE_LOGGING_CATEGORY(deskLog)
Q_DECLARE_LOGGING_CATEGORY(gatewayLog)

} // namespace mcpdesk

#pragma once

#include <memory>

namespace mcpdesk::secrets {

class Redactor;

/// From now on, each message of Qt's log passes through `redactor` on its way to the handler that is installed.
void maskLog(std::shared_ptr<const Redactor> redactor);

} // namespace mcpdesk::secrets

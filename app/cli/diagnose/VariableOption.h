#pragma once

#include "app/checks/suite/Suite.h"
#include "app/cli/Command.h"

namespace mcpdesk::cli {

/// `--var`, for the commands that run a suite.
class VariableOption {
public:
    void declare(Options &options);
    /// A value that comes from the environment is a secret.
    Result<> applyTo(checks::Suite &suite, secrets::Redactor &redactor) const;

private:
    QStringList m_given;
};

} // namespace mcpdesk::cli

#pragma once

#include <QStringList>

namespace mcpdesk::cli {

/// Runs the command that `words` name, and yields the exit code.
int runProgram(QStringList words);

} // namespace mcpdesk::cli

#pragma once

#include <QStringList>

namespace mcpdesk::bench {

/// Works the real window through one task, and times each step. `size` is what the servers at `addresses` hold.
/// False if there is no such task.
bool runScenario(const QString &name, int size, const QStringList &addresses);

} // namespace mcpdesk::bench

#pragma once

#include <QString>
#include <functional>

namespace mcpdesk::bench {

using Condition = std::function<bool()>;

/// Runs the event loop until `done` holds.
void waitFor(const Condition &done);

/// Runs `action` from the event loop, and prints a line of JSON: the time until `done` holds and the window has
/// painted, the longest stall of the UI thread until a while after that, and the peak of memory so far.
void timeStep(const QString &name, const std::function<void()> &action, const Condition &done = [] { return true; });
/// The same for typing in a form, whose draft is saved and checked only after a pause.
void timeEdit(const QString &name, const std::function<void()> &action);

} // namespace mcpdesk::bench

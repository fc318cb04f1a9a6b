#pragma once

#include "app/json/Path.h"

namespace mcpdesk::json {

/// `before` is Missing for an addition, and `after` for a removal.
struct Difference {
    Path path;
    Value before;
    Value after;
};

/// Where two values are not equivalent. Members pair by name; items pair by position, once the runs that
/// both arrays start and end with are set aside.
std::vector<Difference> diff(const Value &before, const Value &after);

} // namespace mcpdesk::json

#pragma once

#include "app/json/Path.h"

#include <QHash>

namespace mcpdesk::json {

/// Points into an object, and keeps work on a wide one linear. Of repeated keys, the last one counts.
using MemberIndex = QHash<QString, const Value *>;
MemberIndex byName(const Value &object);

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

#pragma once

#include "app/secrets/detector/Text.h"

#include <vector>

/// Secrets that their place in a call, a tuple or a list gives away.
namespace mcpdesk::secrets::detector {

/// The password in `login(user, "password")` and the like. `bracket` opens the arguments.
Range secretArgumentAt(Text text, size_t bracket);
/// The value in `setPassword("value")`.
Range onlyArgumentOf(Text text, Range name);
/// The value in `define("NAME", "value")`.
Range argumentAfterName(Text text, Range name);
/// The tuples after a list of columns that holds `name`, as in SQL's INSERT or a JSON result. Nothing before `from`
/// is read. Yields the place before which no other list needs a look.
size_t findInTuples(Text text, Range name, size_t from, std::vector<Range> &found);
/// The items under a plural name, as in `api_keys: [a, b]` or YAML's list. Yields the same.
size_t findInList(Text text, Range name, std::vector<Range> &found);

} // namespace mcpdesk::secrets::detector

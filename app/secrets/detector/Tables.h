#pragma once

#include "app/secrets/detector/Text.h"

#include <vector>

/// Secrets that the name of their column or row gives away.
namespace mcpdesk::secrets::detector {

/// The columns of CSV, or of a table drawn with bars, tabs or spaces, if `name` is in its header. Nothing before
/// `from` is read. Yields the place before which no other header needs a look.
size_t findInColumns(Text text, Range name, size_t from, std::vector<Range> &found);
/// The next cell in `| password | value |` or `password,value`.
Range cellAfter(Text text, Range name);

/// A quick test for `pgpassPasswordAfter`, of the text after the colon.
inline bool mayStartPort(Text text)
{
    return text.size() > 5 && (text[0] == '*' || (isDigit(text[0]) && (text[4] == ':' || text[5] == ':')));
}

/// The password in `host:port:database:user:password`, a line of .pgpass. `colon` follows the host.
Range pgpassPasswordAfter(Text text, size_t colon);

} // namespace mcpdesk::secrets::detector

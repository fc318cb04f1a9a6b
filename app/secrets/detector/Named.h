#pragma once

#include "app/secrets/detector/Text.h"

#include <vector>

/// Secrets that a name beside them gives away. Each function gets the place of a mark, and looks at a bounded stretch
/// around it unless it finds a secret there.
namespace mcpdesk::secrets::detector {

/// `name: value` and `name = value`, with any quotes. `separator` is the place of the colon or the equals sign.
/// Yields the place before which no other name needs a look.
size_t findAssigned(Text text, Range name, size_t separator, std::vector<Range> &found);
/// `password value`, as in .netrc, SQL, a command line or a call's arguments.
Range passwordAfterWord(Text text, Range word);
/// `name value` as the whole of a directive, as in redis.conf, a Dockerfile or `#define`.
Range directiveValue(Text text, Range name);
/// `<name>value</name>`. `slash` is in the closing tag.
Range elementBefore(Text text, size_t slash);
/// A long random token at `begin`, with a secret's name shortly before it in any other syntax, or in prose.
Range labelledTokenAt(Text text, size_t begin);

} // namespace mcpdesk::secrets::detector

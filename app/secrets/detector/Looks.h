#pragma once

#include "app/secrets/detector/Text.h"

/// What a value looks like, whatever its name.
namespace mcpdesk::secrets::detector {

/// Whether it changes between digits, small letters and capitals as often as generated text does, and is not made
/// of words.
bool looksRandom(Text value);
bool hasDigitAndLetter(Text value);
bool isUuid(Text value);
/// As a list of dependencies has under a package's name.
bool isVersion(Text value);
/// A mask, or the whole of a reference that a template or shell fills in: `${NAME}`, `{{name}}`, `<your key>`.
bool isPlaceholder(Text value);
/// What manuals write for a secret, such as `YOUR_API_KEY`, `changeme`, `sk-...` or `null`.
bool isStandIn(Text value);
/// A path or an address.
bool isLocation(Text value);
bool isHostName(Text value);
/// Unquoted text that reads as a variable, a call or an index.
bool isExpression(Text value);

} // namespace mcpdesk::secrets::detector

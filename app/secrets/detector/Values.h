#pragma once

#include "app/secrets/detector/Names.h"

#include <string>

namespace mcpdesk::secrets::detector {

/// Only so much of a value is read to judge it.
constexpr size_t judgedValueBytes = 128;

/// Where a value stands, which says how it ends and how likely it is to be data and not code.
enum class Place {
    Field,   ///< A string member of the JSON text itself, such as a tool's argument.
    Member,  ///< A string member of JSON that is itself inside a string.
    Quoted,  ///< Any other quoted text, or the text of an XML element.
    Query,   ///< A parameter of a URL or a form.
    Setting, ///< NAME=value, --name=value, or a part of a connection string.
    Bare,    ///< Unquoted, as in YAML, INI, a header, a log or code.
};

struct Value {
    Range range;
    Place place = Place::Bare;
    /// Its start, with escapes undone.
    std::string start;
};

/// The value that starts at `begin`, in quotes or not. If it has none, its place is `unquoted`. Only the first
/// `limit` bytes are read.
Value readValue(Text text, size_t begin, Place unquoted, size_t limit);

/// Whether the value is a secret under a name with this role.
bool isSecret(Role role, Text name, const Value &value);

/// Whether a double quote stands here that may close a JSON string, so that what follows is no value.
bool mayCloseString(Text text, size_t quote);

/// The quote in `b"text"`, `@"text"`, `Some("text")` and the like, or else `begin`.
size_t afterLiteralPrefix(Text text, size_t begin);

/// The value that starts at `begin`, if it is a secret under that name.
Range secretValueAt(Text text, size_t begin, Role role, Text name, Place unquoted);

} // namespace mcpdesk::secrets::detector

#pragma once

#include "app/json/Value.h"

#include <QHash>

/// `${name}` in the strings of a suite. `$${` stands for a plain `${`.
namespace mcpdesk::checks {

using Variables = QHash<QString, json::Value>;

bool isVariableName(const QString &name);
/// Whether `value` is a string that is exactly one `${name}`.
bool isReference(const json::Value &value);
/// The names that `value` refers to.
QStringList referencesIn(const json::Value &value);
/// A string that is one reference becomes the variable's value, of whatever type; elsewhere its text is put in.
json::Value substituted(const json::Value &value, const Variables &variables);
/// What substituted() turns back into `value`, with a reference for each string that `nameOf` names.
json::Value withReferences(const json::Value &value, const std::function<QString(const QString &text)> &nameOf);

} // namespace mcpdesk::checks

#pragma once

#include "app/schema/Field.h"

/// What forms and `path=text` do with the variants of a field.
namespace mcpdesk::schema {

/// The value that `text` stands for: the first of `variants` for which it is valid decides. Text that is valid for
/// none is kept, as JSON if that has an admitted type and otherwise as a string, for the validator to name.
json::Value readText(const std::vector<Field> &variants, const QString &text);

/// Those of `variants` that `value`, however incomplete, may belong to; the best first.
std::vector<Field> likelyVariants(const std::vector<Field> &variants, const json::Value &value,
                                  const Budget &budget = {});
/// The position of the variant that `value` belongs to; `preferred` wins while it is as good as any.
std::optional<qsizetype> variantOf(const std::vector<Field> &variants, const json::Value &value,
                                   std::optional<qsizetype> preferred = {});

/// The property whose value tells the object variants apart.
std::optional<QString> tagOf(const std::vector<Field> &variants);
/// A short, distinct name for each.
QStringList variantNames(const std::vector<Field> &variants);
/// "integer", "string or null", "array of object".
QString typeText(const std::vector<Field> &variants);

/// What a required field starts with: its default, or an object of its own required fields' defaults, or Missing.
json::Value startValue(const Field &field);
/// `object`, with each required field of `variant` that it lacks at its start value.
json::Value withStartValues(const Field &variant, json::Value object, const Budget &budget = {});

} // namespace mcpdesk::schema

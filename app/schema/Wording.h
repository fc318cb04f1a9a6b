#pragma once

#include "app/schema/Node.h"

/// The phrases that problems and constraints are made of.
namespace mcpdesk::schema::wording {

/// "a, b or c"
QString either(const QStringList &parts);
/// `text` cut to a length that suits one line.
QString shortened(const QString &text);
/// The first few values as JSON: `"a", "b" or 3`.
QString someOf(std::span<const json::Value> values);

/// "an integer"
QString aValueOf(Kind kind);
/// "at least 1"
QString within(const Bound &bound);

enum class Unit { Characters, Items, Fields };
/// "at least 1 item", "1 to 5 items"; empty for a range that admits any count.
QString within(const CountRange &range, Unit unit);

QString doesNotCompile(const Pattern &pattern);

/// `sentence`, followed by "Did you mean ...?" if one of `names` is close to `typed`.
QString withClosest(const QString &sentence, const QString &typed, const QStringList &names);

} // namespace mcpdesk::schema::wording

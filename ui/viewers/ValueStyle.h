#pragma once

#include "app/json/Value.h"

#include <QColor>

// How all viewers show a value.
namespace mcpdesk::ui {

/// The characters of a value that one cell of a tree or table gets.
constexpr qsizetype cellLength = 200;

QColor keyColor();
QColor valueColor(json::Value::Type type);

/// The size of `value` as far as it decides whether work on it belongs in the background.
qsizetype workSize(const json::Value &value);
/// Indented, unless nesting is so deep and wide that the indentation alone would pass `maxIndentationBytes`.
QByteArray readableJson(const json::Value &value);
constexpr qsizetype maxIndentationBytes = qsizetype{256} * 1024 * 1024;

/// "84 ms", "1.2 s".
QString durationText(qint64 milliseconds);
/// "512 B", "1.2 MB".
QString sizeText(qint64 bytes);

} // namespace mcpdesk::ui

#pragma once

#include <QByteArray>
#include <QString>
#include <string_view>

/// How JSON spells strings and numbers.
namespace mcpdesk::json::spelling {

bool isNumber(std::string_view text);
/// Whether each backslash in a string's body starts a complete escape.
bool hasValidEscapes(std::string_view body);

/// UTF-8 in which a lone surrogate, which UTF-8 cannot hold, is written as an escape.
QByteArray utf8WithEscapedSurrogates(QStringView text);
QByteArray escape(QStringView text);
/// Both take a body with valid escapes.
QString unescape(std::string_view body);
QByteArray unescapeToUtf8(std::string_view body);

} // namespace mcpdesk::json::spelling

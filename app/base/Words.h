#pragma once

#include "app/base/Error.h"

#include <QStringList>

namespace mcpdesk {

/// Splits at white space, with a shell's quotes, and expands nothing. A backslash that stands before anything but
/// a space, a quote or another backslash is kept.
Result<QStringList> splitWords(const QString &text);
/// The words as one line that splitWords, or a POSIX shell, reads back unchanged.
QString joinWords(const QStringList &words);

} // namespace mcpdesk

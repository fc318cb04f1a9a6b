#pragma once

#include "app/base/Error.h"

#include <QStringList>

namespace mcpdesk::ui {

/// The first few of `lines`, short enough to stand beside a field.
inline QString noteText(QStringList lines)
{
    constexpr qsizetype mostLines = 4;
    constexpr qsizetype longestLine = 600;
    lines.removeDuplicates();
    if (const qsizetype others = lines.size() - mostLines; others > 0)
        lines = lines.first(mostLines) << Tr::tr("And %L1 more.").arg(others);
    for (QString &line : lines) {
        if (line.size() > longestLine)
            line = line.first(longestLine) + u'…';
    }
    return lines.join(u'\n');
}

} // namespace mcpdesk::ui

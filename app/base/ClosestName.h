#pragma once

#include <QStringList>

namespace mcpdesk {

/// The one of `names` that `typed` most likely means; empty if none is close.
QString closestName(const QString &typed, const QStringList &names);
/// `Did you mean "…"?`, or nothing if none of `names` is close.
QString didYouMean(const QString &typed, const QStringList &names);

} // namespace mcpdesk

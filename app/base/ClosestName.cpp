#include "app/base/ClosestName.h"

#include "app/base/Error.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace mcpdesk {
namespace {

constexpr qsizetype maxComparedLength = 128;

/// Makes pageSize, page_size and page-size the same.
QString comparableName(const QString &name)
{
    return name.left(maxComparedLength).toCaseFolded().removeIf([](QChar c) { return !c.isLetterOrNumber(); });
}

/// Insertions, deletions, replacements and swaps of neighbours.
qsizetype editDistance(const QString &left, const QString &right)
{
    std::vector<qsizetype> row(right.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<qsizetype> previous = row;
    std::vector<qsizetype> beforePrevious = row;
    for (qsizetype i = 1; i <= left.size(); ++i) {
        beforePrevious.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (qsizetype j = 1; j <= right.size(); ++j) {
            row[j] =
                std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (left[i - 1] == right[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1])
                row[j] = std::min(row[j], beforePrevious[j - 2] + 1);
        }
    }
    return row.back();
}

} // namespace

QString closestName(const QString &typed, const QStringList &names)
{
    const QString wanted = comparableName(typed);
    if (wanted.isEmpty())
        return {};
    const qsizetype tolerance = std::clamp<qsizetype>(wanted.size() / 3, wanted.size() > 1 ? 1 : 0, 3);
    QString best;
    qsizetype bestDistance = tolerance + 2;
    for (const QString &name : names) {
        const QString candidate = comparableName(name);
        qsizetype distance = bestDistance;
        if (std::abs(candidate.size() - wanted.size()) <= tolerance)
            distance = editDistance(wanted, candidate);
        // A name that holds the typed one is a last resort.
        if (distance > tolerance)
            distance = wanted.size() > 2 && candidate.contains(wanted) ? tolerance + 1 : bestDistance;
        if (distance < bestDistance) {
            best = name;
            bestDistance = distance;
        }
    }
    return best;
}

QString didYouMean(const QString &typed, const QStringList &names)
{
    const QString closest = closestName(typed, names);
    return closest.isEmpty() ? QString() : Tr::tr("Did you mean \"%1\"?").arg(closest);
}

} // namespace mcpdesk

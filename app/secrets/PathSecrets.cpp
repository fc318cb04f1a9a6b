#include "app/secrets/PathSecrets.h"

#include "app/secrets/Redactor.h"

#include <QRegularExpression>
#include <QUrl>

namespace mcpdesk::secrets {

namespace {

constexpr qsizetype shortestUnnamedSegment = 20;

/// Words and dates change between digits, small letters and capitals far less often than random text does, and have
/// more vowels.
bool looksRandom(const QString &text)
{
    qsizetype changes = 0;
    for (qsizetype i = 1; i < text.size(); ++i) {
        const QChar before = text[i - 1];
        const QChar after = text[i];
        if (before.isLetterOrNumber() && after.isLetterOrNumber())
            changes += before.isDigit() != after.isDigit() || (before.isLower() && after.isUpper()) ? 1 : 0;
    }
    const auto vowels = std::ranges::count_if(text, [](QChar c) { return QStringView(u"aeiouAEIOU").contains(c); });
    const bool unspeakable = 4 * vowels < std::ranges::count_if(text, [](QChar c) { return c.isLetter(); });
    constexpr qsizetype enoughChanges = 8;
    return changes >= std::min(text.size() / 4, enoughChanges) / (unspeakable ? 2 : 1);
}

} // namespace

bool isSecretSegment(const QString &segment, const QString &previous)
{
    if (segment.size() < shortestSecretSegment)
        return false;
    static const QRegularExpression keyText(R"(\A(?:[\w+/=~-]+|eyJ[\w.-]+)\z)");
    static const QRegularExpression hexKey(
        R"([[:xdigit:]]{24}|[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})");
    static const QRegularExpression owner(
        R"(\A(?:(?:org|organi[sz]ation|tenant|project|workspace|account|team|environment|realm)s?|compan(?:y|ies))\z)",
        QRegularExpression::CaseInsensitiveOption);
    const QString text = QUrl::fromPercentEncoding(segment.toUtf8());
    if (!text.contains(keyText) || previous.contains(owner))
        return false;
    const bool named = previous == u"key" || Redactor::looksSecret(previous);
    return (named || text.size() >= shortestUnnamedSegment) && (text.contains(hexKey) || looksRandom(text));
}

} // namespace mcpdesk::secrets

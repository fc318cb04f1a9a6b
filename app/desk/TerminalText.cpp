#include "app/desk/TerminalText.h"

#include <algorithm>

namespace mcpdesk::desk {
namespace {

bool steersTerminal(char16_t c)
{
    const bool reordersText = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return (c < 0x20 && c != u'\n' && c != u'\t') || (c >= 0x7f && c <= 0x9f) || reordersText;
}

} // namespace

QString escapedForTerminal(const QString &text)
{
    const auto isPlain = [](QChar c) { return (c >= u' ' && c <= u'~') || c == u'\n'; };
    QString safe;
    qsizetype copied = 0;
    for (qsizetype i = std::ranges::find_if_not(text, isPlain) - text.begin(); i < text.size(); ++i) {
        const QChar c = text[i];
        const QChar next = i + 1 < text.size() ? text[i + 1] : QChar();
        if (c.isHighSurrogate() && next.isLowSurrogate()) {
            ++i;
        } else if (c.isSurrogate() || steersTerminal(c.unicode())) {
            safe += QStringView(text).sliced(copied, i - copied);
            if (c != u'\r' || next != u'\n')
                safe += QString::asprintf("\\u%04x", c.unicode());
            copied = i + 1;
        }
    }
    return copied == 0 ? text : safe + text.sliced(copied);
}

} // namespace mcpdesk::desk

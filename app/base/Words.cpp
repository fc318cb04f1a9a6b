#include "app/base/Words.h"

#include <algorithm>
#include <utility>

namespace mcpdesk {

Result<QStringList> splitWords(const QString &text)
{
    QStringList words;
    bool inWord = false;
    QChar quote;
    for (qsizetype i = 0; i < text.size(); ++i) {
        const QChar c = text[i];
        if (quote.isNull() && c.isSpace()) {
            inWord = false;
            continue;
        }
        if (!std::exchange(inWord, true))
            words.append(QString(""));
        const QStringView escapable = quote.isNull() ? u" \"'\\" : quote == u'"' ? u"\"\\" : u"";
        if (c == u'\\' && i + 1 < text.size() && escapable.contains(text[i + 1]))
            words.last() += text[++i];
        else if (quote.isNull() ? c == u'"' || c == u'\'' : c == quote)
            quote = quote.isNull() ? c : QChar();
        else
            words.last() += c;
    }
    if (!quote.isNull()) {
        return fail(Error::Kind::Usage, Step::Input,
                    Tr::tr("The command opens a quote (%1) and never closes it.").arg(quote),
                    Tr::tr("Close the quote, or put a backslash before it."));
    }
    return words;
}

QString joinWords(const QStringList &words)
{
    const auto isPlain = [](QChar c) {
        return c.unicode() < 128 && (c.isLetterOrNumber() || QStringView(u"_-+=:,./@%").contains(c));
    };
    QStringList quoted;
    for (QString word : words) {
        const bool bare = !word.isEmpty() && std::ranges::all_of(std::as_const(word), isPlain);
        quoted.append(bare ? word : u'\'' + word.replace("'", "'\\''") + u'\'');
    }
    return quoted.join(u' ');
}

} // namespace mcpdesk

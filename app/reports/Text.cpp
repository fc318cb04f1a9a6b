#include "app/reports/Text.h"

#include "app/json/Preview.h"

#include <QRegularExpression>

namespace mcpdesk::reports {

QString wellFormed(QString text)
{
    for (qsizetype i = 0; i < text.size(); ++i) {
        if (text.at(i).isHighSurrogate() && i + 1 < text.size() && text.at(i + 1).isLowSurrogate())
            ++i;
        else if (text.at(i).isSurrogate())
            text[i] = QChar::ReplacementCharacter;
    }
    return text;
}

QString markdownText(const QString &text)
{
    // An underscore inside a word means nothing, and neither does an @ there; at the start of one it calls a person.
    static const QRegularExpression markup(R"re(([\\`*\[\]<>|~&#]|(?<![[:alnum:]])[_@]|_(?![[:alnum:]])|^ *\K[-=+]))re",
                                           QRegularExpression::MultilineOption);
    static const QRegularExpression control(R"([^\P{Cc}\n])");
    return wellFormed(text).replace("\r\n", "\n").replace(control, " ").replace(markup, R"(\\1)");
}

QString markdownLine(const QString &text)
{
    return markdownText(text.simplified());
}

QString markdownTable(const QStringList &header, const QList<QStringList> &rows)
{
    const auto line = [](const QStringList &cells) {
        QString text = "|";
        for (const QString &cell : cells)
            text += ' ' + markdownLine(cell) + " |";
        return text + '\n';
    };
    QString table = line(header) + '|' + QString("---|").repeated(header.size()) + '\n';
    for (const QStringList &row : rows)
        table += line(row);
    return table;
}

QString brief(const json::Value &value)
{
    constexpr qsizetype longest = 120;
    return value.exists() ? json::preview(value, longest) : Tr::tr("nothing");
}

QString someOf(const QStringList &names)
{
    constexpr qsizetype shown = 5;
    if (names.size() <= shown)
        return names.join(", ");
    return Tr::tr("%1 and %2 more").arg(names.first(shown).join(", "), QString::number(names.size() - shown));
}

namespace {

const QStringList &stepKeywords()
{
    static const QStringList keywords{
        "url",        "storage",           "keychain",        "launch",       "dns",           "tcp",   "tls",
        "challenge",  "resource-metadata", "server-metadata", "registration", "authorization", "token", "refresh",
        "revocation", "account",           "handshake",       "catalog",      "call"};
    return keywords;
}

} // namespace

QString stepKeyword(Step step)
{
    return stepKeywords().at(static_cast<int>(step));
}

Step stepNamed(const QString &keyword)
{
    return stepKeywords().contains(keyword) ? static_cast<Step>(stepKeywords().indexOf(keyword)) : Step::Call;
}

json::Value unlessEmpty(const QString &text)
{
    return text.isEmpty() ? json::Value() : json::Value(text);
}

} // namespace mcpdesk::reports

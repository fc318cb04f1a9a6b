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

QString stepKeyword(Step step)
{
    switch (step) {
    case Step::Input:
        return "url";
    case Step::Storage:
        return "storage";
    case Step::Keychain:
        return "keychain";
    case Step::Launch:
        return "launch";
    case Step::Dns:
        return "dns";
    case Step::Connect:
        return "tcp";
    case Step::Tls:
        return "tls";
    case Step::Challenge:
        return "challenge";
    case Step::ResourceMetadata:
        return "resource-metadata";
    case Step::ServerMetadata:
        return "server-metadata";
    case Step::Registration:
        return "registration";
    case Step::Authorization:
        return "authorization";
    case Step::Token:
        return "token";
    case Step::Refresh:
        return "refresh";
    case Step::Revocation:
        return "revocation";
    case Step::Account:
        return "account";
    case Step::Handshake:
        return "handshake";
    case Step::Catalog:
        return "catalog";
    case Step::Call:
        break;
    }
    return "call";
}

Step stepNamed(const QString &keyword)
{
    for (int step = 0; step < static_cast<int>(Step::Call); ++step) {
        if (stepKeyword(static_cast<Step>(step)) == keyword)
            return static_cast<Step>(step);
    }
    return Step::Call;
}

json::Value unlessEmpty(const QString &text)
{
    return text.isEmpty() ? json::Value() : json::Value(text);
}

} // namespace mcpdesk::reports

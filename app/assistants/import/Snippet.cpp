#include "app/assistants/import/Snippet.h"

#include "app/assistants/import/AddCommand.h"
#include "app/assistants/import/SettingsText.h"
#include "app/reports/Files.h"

#include <QRegularExpression>

namespace mcpdesk::assistants {

namespace {

enum class SnippetForm { Unknown, Json, JsonMembers, Toml, Markdown, Commands, JsonInProse };

/// Matches at the start of the text, after any comments.
QRegularExpression afterComments(const QString &pattern)
{
    return QRegularExpression(R"(\A(?:[\s\x{a0}\x{200b}\x{feff}]++|(?://|#)[^\r\n]*+|/\*(?s:.*?)\*/)*+)" + pattern);
}

const QRegularExpression &codeFence()
{
    static const QRegularExpression fence(R"((*ANYCRLF)^\h*+(?:`{3,}+[^`\r\n]*+|~{3,}+.*+)$)",
                                          QRegularExpression::MultilineOption);
    return fence;
}

const QRegularExpression &startOfJsonInProse()
{
    static const QRegularExpression start(R"((?<=[\r\n])(?:\{|"\w++"\h*+:))");
    return start;
}

SnippetForm formOf(const QString &text)
{
    static const QRegularExpression object = afterComments(R"(\{)");
    static const QRegularExpression member = afterComments(R"((?:,\s*+)?["\x{201c}][^"\x{201d}\n]*+["\x{201d}]\s*+:)");
    static const QRegularExpression toml = afterComments(R"((?:\[[\w"'. -]++\]\h*+[#\r\n]|[\w.-]++\h++=\h))");
    static const QRegularExpression codexTable(R"((?:\A|\n)\h*+\[\[?mcp_servers\b)");
    if (text.contains(object))
        return SnippetForm::Json;
    if (text.contains(member))
        return SnippetForm::JsonMembers;
    if (text.contains(toml))
        return SnippetForm::Toml;
    if (text.contains(codeFence()))
        return SnippetForm::Markdown;
    if (text.contains(codexTable))
        return SnippetForm::Toml;
    if (hasAddCommand(text))
        return SnippetForm::Commands;
    return text.contains(startOfJsonInProse()) ? SnippetForm::JsonInProse : SnippetForm::Unknown;
}

struct TidyJson {
    QString text;
    bool hadEllipsis = false;
    bool hasCurlyQuote = false;
};

/// Blanks what web pages and READMEs put between the tokens of JSON. Lines and columns stay as they are.
TidyJson tidyJson(const QString &text)
{
    static const QRegularExpression between(
        R"("(?:[^"\\\n]++|\\.)*+"?(*SKIP)(*FAIL)|(?://|#)[^\r\n]*+|/\*(?s:.*?)(?:\*/|\z)|[\x{a0}\x{200b}\x{feff}])"
        R"(|((?:\.\.\.|\x{2026})(?:\h*+,)?)|([\x{201c}\x{201d}]))");
    TidyJson tidy{.text = text};
    for (const QRegularExpressionMatch &match : between.globalMatch(text)) {
        tidy.hadEllipsis |= match.hasCaptured(1);
        tidy.hasCurlyQuote |= match.hasCaptured(2);
        for (qsizetype index = match.capturedStart(); index < match.capturedEnd() && !match.hasCaptured(2); ++index) {
            if (text.at(index) != u'\n')
                tidy.text[index] = u' ';
        }
    }
    return tidy;
}

Result<SettingsDocuments> parseJsonSnippet(const QString &text, const QString &path)
{
    SettingsDocuments read;
    Result<json::Value> value = parseRelaxedJson(text.toUtf8(), path, &read.notes);
    if (!value) {
        const TidyJson tidy = tidyJson(text);
        if (tidy.hasCurlyQuote) {
            return reports::wrongFile(path, Tr::tr("It has curly quotes where JSON needs straight ones."),
                                      Tr::tr("Replace each “ and ” with \"."));
        }
        read.notes.clear();
        if (tidy.hadEllipsis)
            read.notes += path + ": " + Tr::tr("Its \"...\" stands for something that is not shown, and is left out.");
        value = parseRelaxedJson(tidy.text.toUtf8(), path, &read.notes);
    }
    if (!value)
        return fail(value.error());
    read.all += {.value = *value};
    return read;
}

Result<SettingsDocuments> parseTomlSnippet(QString text, const QString &path)
{
    static const QRegularExpression noBreakSpace(R"((?:"(?:[^"\\\n]++|\\.)*+"?|'[^'\n]*+'?)(*SKIP)(*FAIL)|\x{a0})");
    Result<json::Value> value = parseToml(text.toUtf8(), path);
    if (!value)
        value = parseToml(text.replace(noBreakSpace, " ").toUtf8(), path);
    return value.map([](const json::Value &table) { return SettingsDocuments{.all = {{.value = table}}}; });
}

QString asJsonObject(QString members)
{
    static const QRegularExpression leadingComma(R"(\A\s*+\K,)");
    return '{' + members.replace(leadingComma, " ") + "\n}";
}

Result<SettingsDocuments> parseInForm(const QString &text, SnippetForm form, const QString &path);

Result<SettingsDocuments> parseCodeBlocks(const QString &text, const QString &path)
{
    static const QRegularExpression mentionsSettings(R"re(mcp add|mcp_?[sS]ervers|"command"|"url")re");
    SettingsDocuments read;
    std::optional<Error> firstError;
    qsizetype line = 1;
    qsizetype counted = 0;
    for (QRegularExpressionMatchIterator fences = codeFence().globalMatch(text); fences.hasNext();) {
        const qsizetype start = fences.next().capturedEnd();
        const qsizetype end = fences.hasNext() ? fences.next().capturedStart() : text.size();
        line += QStringView(text).sliced(counted, start - counted).count(u'\n');
        counted = start;
        const QString block = text.sliced(start, end - start).trimmed() + '\n';
        const SnippetForm form = formOf(block);
        const QString name = Tr::tr("%1, in the code block at line %2").arg(path, QString::number(line));
        if (form == SnippetForm::Unknown || form == SnippetForm::Markdown) {
            if (block.contains(mentionsSettings))
                read.notes += name + ": " + Tr::tr("It is in no form that MCP Desk reads, and is left out.");
        } else if (const Result<SettingsDocuments> part = parseInForm(block, form, name)) {
            read.all += part->all;
            read.notes += part->notes;
        } else if (block.contains(mentionsSettings)) {
            read.notes += part.error().cause;
            firstError = firstError.value_or(part.error());
        }
    }
    if (!read.all.isEmpty())
        return read;
    if (firstError)
        return fail(*firstError);
    return reports::wrongFile(path, Tr::tr("None of its code blocks is JSON, TOML or a command that adds a server."),
                              Tr::tr("Take the snippet that is meant for Claude, Cursor or VS Code."));
}

/// What a copy of a web page gives: a sentence or a caption, and then the JSON.
Result<SettingsDocuments> parseJsonInProse(const QString &text, const QString &path)
{
    const qsizetype start = text.indexOf(startOfJsonInProse());
    const qsizetype end = std::max(text.lastIndexOf(u'}') + 1, start);
    const QString lines(QStringView(text).first(start).count(u'\n'), u'\n');
    const QString code = lines + text.sliced(start, end - start);
    return parseJsonSnippet(text.at(start) == u'{' ? code : asJsonObject(code), path);
}

Result<SettingsDocuments> parseInForm(const QString &text, SnippetForm form, const QString &path)
{
    switch (form) {
    case SnippetForm::Toml:
        return parseTomlSnippet(text, path);
    case SnippetForm::Markdown:
        return parseCodeBlocks(text, path);
    case SnippetForm::Commands:
        return parseAddCommands(text, path);
    case SnippetForm::JsonMembers:
        return parseJsonSnippet(asJsonObject(text), path);
    case SnippetForm::JsonInProse:
        return parseJsonInProse(text, path);
    case SnippetForm::Json:
    case SnippetForm::Unknown:
        break;
    }
    return parseJsonSnippet(text, path);
}

} // namespace

Result<SettingsDocuments> parseSettings(const QByteArray &text, const QString &path)
{
    if (text.startsWith("PK\x03\x04")) {
        return reports::wrongFile(path, Tr::tr("It is a ZIP archive, as a packed .mcpb bundle is."),
                                  Tr::tr("Unpack it where it can stay, and import the manifest.json in it."));
    }
    if (text.contains('\0')) {
        return reports::wrongFile(path, Tr::tr("It holds zero bytes, as UTF-16 without a byte-order mark does."),
                                  Tr::tr("Save it as UTF-8."));
    }
    if (!text.isValidUtf8())
        return reports::wrongFile(path, Tr::tr("It is not valid UTF-8."), Tr::tr("Save it as UTF-8."));
    static const QRegularExpression nothing = afterComments(R"(\z)");
    const QString decoded = QString::fromUtf8(text).replace("\r\n", "\n").replace(u'\r', u'\n');
    if (decoded.contains(nothing))
        return SettingsDocuments();
    const bool isTomlFile = path.endsWith(u".toml", Qt::CaseInsensitive) && !decoded.startsWith(u"```");
    return parseInForm(decoded, isTomlFile ? SnippetForm::Toml : formOf(decoded), path);
}

bool looksLikeSettings(const QString &text)
{
    return formOf(text) != SnippetForm::Unknown;
}

} // namespace mcpdesk::assistants

#include "app/checks/suite/Variables.h"

#include "app/reports/Text.h"

#include <QRegularExpression>

namespace mcpdesk::checks {

namespace {

/// Captures the name, unless it is the escape.
const QRegularExpression &variablePattern()
{
    static const QRegularExpression pattern(R"(\$\$\{|\$\{([\w.-]+)\})");
    return pattern;
}

json::Value mapStrings(const json::Value &value, const std::function<json::Value(const json::Value &)> &change)
{
    if (value.isArray())
        return reports::jsonArray(value.items(),
                                  [&change](const json::Value &item) { return mapStrings(item, change); });
    if (!value.isObject())
        return value.isString() ? change(value) : value;
    std::vector<json::Member> members;
    for (const json::Member &member : value.members())
        members.push_back({member.key, mapStrings(member.value, change)});
    return json::Value::object(std::move(members));
}

} // namespace

bool isVariableName(const QString &name)
{
    return !name.isEmpty() && variablePattern().match("${" + name + '}').captured(1) == name;
}

bool isReference(const json::Value &value)
{
    const QString text = value.toString();
    return text.startsWith(u"${") && text.endsWith(u'}') && isVariableName(text.sliced(2).chopped(1));
}

QStringList referencesIn(const json::Value &value)
{
    QStringList names;
    mapStrings(value, [&names](const json::Value &text) {
        for (const QRegularExpressionMatch &match :
             variablePattern().globalMatch(reports::wellFormed(text.toString()))) {
            if (match.hasCaptured(1))
                names += match.captured(1);
        }
        return text;
    });
    names.removeDuplicates();
    return names;
}

json::Value substituted(const json::Value &value, const Variables &variables)
{
    return mapStrings(value, [&variables](const json::Value &string) -> json::Value {
        const QString text = string.toString();
        QString filled;
        qsizetype copied = 0;
        for (const QRegularExpressionMatch &match : variablePattern().globalMatch(reports::wellFormed(text))) {
            if (match.hasCaptured(1) && match.capturedLength() == text.size())
                return variables.value(match.captured(1));
            filled += text.sliced(copied, match.capturedStart() - copied);
            filled += match.hasCaptured(1) ? json::plainText(variables.value(match.captured(1))) : QString("${");
            copied = match.capturedEnd();
        }
        return copied == 0 ? string : json::Value(filled + text.sliced(copied));
    });
}

json::Value withReferences(const json::Value &value, const std::function<QString(const QString &)> &nameOf)
{
    return mapStrings(value, [&nameOf](const json::Value &string) -> json::Value {
        QString text = string.toString();
        if (const QString name = nameOf(text); !name.isEmpty())
            return "${" + name + '}';
        return text.contains(u"${") ? json::Value(text.replace("${", "$${")) : string;
    });
}

} // namespace mcpdesk::checks

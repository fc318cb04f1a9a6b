#include "app/checks/catalog/LintRules.h"

#include "app/checks/catalog/Subschemas.h"
#include "app/reports/Text.h"
#include "app/schema/Schema.h"

#include <QRegularExpression>

namespace mcpdesk::checks {

namespace {

using Severity = LintFinding::Severity;

LintFinding lintAt(Severity severity, const char *rule, const json::Path &path, const QString &message)
{
    return {.severity = severity, .rule = rule, .path = json::toString(path), .message = message};
}

void lintSchema(QList<LintFinding> &findings, const QString &key, const json::Value &schema)
{
    if (!schema.isObject()) {
        findings += lintAt(Severity::Error, "invalid-schema", {key}, Tr::tr("The schema must be an object."));
        return;
    }
    if (key == u"inputSchema" && !schema["type"].is("object")) {
        findings += lintAt(Severity::Error, "invalid-schema", {key},
                           Tr::tr("The input schema must say \"type\": \"object\" at its root."));
    }
    for (const schema::Problem &defect : schema::Schema(schema).defects()) {
        // A default is only a hint, so a wrong one leaves the schema usable.
        const Severity severity = defect.keyword == u"default" ? Severity::Warning : Severity::Error;
        findings += lintAt(severity, "invalid-schema", json::Path{key} + defect.path, defect.message);
    }
}

void lintAnnotations(QList<LintFinding> &findings, const json::Value &annotations)
{
    const json::Path path{"annotations"};
    for (const char *hint : {"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}) {
        if (annotations[hint].exists() && !annotations[hint].isBool()) {
            findings += lintAt(Severity::Error, "invalid-annotation", path + json::Path{hint},
                               Tr::tr("A hint must be true or false."));
        }
    }
    const bool readOnly = annotations["readOnlyHint"].isTrue();
    if (readOnly && annotations["destructiveHint"].isTrue()) {
        findings += lintAt(Severity::Warning, "invalid-annotation", path,
                           Tr::tr("It is marked both read-only and destructive."));
    } else if (!readOnly && !annotations["destructiveHint"].exists()) {
        findings += lintAt(Severity::Warning, "missing-annotations", {},
                           Tr::tr("Without readOnlyHint: true or a destructiveHint, assistants take the tool for "
                                  "destructive."));
    }
}

/// The code point of the first hidden character; zero if there is none.
uint firstHiddenCharacter(const QString &text)
{
    // Joiners and direction marks are ordinary beside emoji and in other scripts, and so is one variation selector.
    static const QRegularExpression hidden(R"([^\P{Cc}\t\n\r])"
                                           R"(|[\x{200B}\x{202A}-\x{202E}\x{2060}-\x{2069}\x{FEFF}\x{3164}])"
                                           R"(|[\x{E0000}-\x{E007F}])"
                                           R"(|(?<![^\x00-\x7F])[\x{200C}-\x{200F}])"
                                           R"(|[\x{200C}-\x{200F}]{2}|[\x{FE00}-\x{FE0F}\x{E0100}-\x{E01EF}]{2})");
    return hidden.match(reports::wellFormed(text)).captured().toUcs4().value(0, 0);
}

void lintTexts(QList<LintFinding> &findings, const json::Value &value, json::Path &path)
{
    const auto descend = [&](const json::PathStep &step, const json::Value &inner) {
        path.append(step);
        lintTexts(findings, inner, path);
        path.removeLast();
    };
    const auto check = [&](const QString &text) {
        if (const uint code = firstHiddenCharacter(text)) {
            findings += lintAt(Severity::Error, "hidden-characters", path,
                               Tr::tr("The text holds U+%1, which a model reads and a person does not see.")
                                   .arg(QString::number(code, 16).toUpper().rightJustified(4, '0')));
        }
    };
    if (value.isString())
        check(value.toString());
    for (const json::Member &member : value.members()) {
        check(member.name());
        // Values and patterns may well need a control character.
        if (!member.value.isString() ||
            !(member.key.is("pattern") || member.key.is("const") || member.key.is("default")))
            descend(member.name(), member.value);
    }
    for (qsizetype index = 0; index < std::ssize(value.items()); ++index)
        descend(index, value.at(index));
}

std::optional<LintFinding> longName(const mcp::Tool &tool, const assistants::Preset &client, const QString &server)
{
    const qsizetype prefix = QString(client.namePrefix).replace("{server}", server).size();
    if (client.maxNameLength == 0 || prefix + tool.name().size() <= client.maxNameLength)
        return {};
    if (client.shortensNames) {
        return lintAt(
            Severity::Warning, "long-name", {},
            Tr::tr("%1 shortens a name that, with the server's, passes %n characters.", nullptr, client.maxNameLength)
                .arg(client.title));
    }
    // The user chooses the server's name, so only a name that is too long by itself is certain to fail.
    if (tool.name().size() > client.maxNameLength) {
        return lintAt(
            Severity::Error, "long-name", {},
            Tr::tr("%1 rejects a name of more than %n characters.", nullptr, client.maxNameLength).arg(client.title));
    }
    return lintAt(
        Severity::Warning, "long-name", {},
        Tr::tr("%1 rejects a name that, with the server's, passes %n characters.", nullptr, client.maxNameLength)
            .arg(client.title));
}

} // namespace

QList<LintFinding> specificationFindings(const mcp::Tool &tool)
{
    static const QRegularExpression allowed(QRegularExpression::anchoredPattern("[A-Za-z0-9_.-]{1,128}"));
    QList<LintFinding> findings;
    if (!allowed.match(tool.name()).hasMatch()) {
        findings += lintAt(Severity::Error, "invalid-name", {},
                           Tr::tr("A tool's name is 1 to 128 ASCII letters, digits, \"_\", \"-\" and \".\"."));
    }
    if (tool.description().trimmed().isEmpty()) {
        findings += lintAt(Severity::Warning, "missing-description", {},
                           Tr::tr("Without a description, a model cannot tell when to use the tool."));
    }
    lintSchema(findings, "inputSchema", tool.inputSchema());
    if (tool.outputSchema().exists())
        lintSchema(findings, "outputSchema", tool.outputSchema());
    for (const json::Member &field : tool.inputSchema()["properties"].members()) {
        if (!field.value["description"].isString() && !field.value["$ref"].exists()) {
            findings += lintAt(Severity::Note, "missing-description", {"inputSchema", "properties", field.name()},
                               Tr::tr("The argument has no description."));
        }
    }
    lintAnnotations(findings, tool.definition["annotations"]);
    return findings;
}

QList<LintFinding> hiddenCharacterFindings(const json::Value &definition)
{
    QList<LintFinding> findings;
    json::Path path;
    lintTexts(findings, definition, path);
    return findings;
}

LintFinding findingFrom(const assistants::Preset &client, const char *fact, LintFinding finding)
{
    finding.assistant = client.id;
    finding.source = client.facts[fact]["source"].toString();
    return finding;
}

QList<LintFinding> assistantFindings(const mcp::Tool &tool, const assistants::Preset &client, const QString &server)
{
    QList<LintFinding> findings;
    const auto add = [&](const char *fact, Severity severity, const char *rule, const json::Path &path,
                         const QString &message) {
        findings += findingFrom(client, fact, lintAt(severity, rule, path, message));
    };
    const json::Value &input = tool.inputSchema();
    json::Path root{"inputSchema"};

    if (const auto finding = longName(tool, client, server))
        findings += findingFrom(client, "maxNameLength", *finding);
    if (client.maxDescriptionLength > 0 && tool.description().size() > client.maxDescriptionLength) {
        add("maxDescriptionLength", Severity::Warning, "long-description", {},
            Tr::tr("%1 cuts a description after %n characters.", nullptr, client.maxDescriptionLength)
                .arg(client.title));
    }
    if (client.dropsRootCombinators &&
        (input["oneOf"].exists() || input["anyOf"].exists() || input["allOf"].exists())) {
        add("dropsRootCombinators", Severity::Error, "root-combinator", root,
            Tr::tr("%1 drops a tool with oneOf, anyOf or allOf at the root of its schema.").arg(client.title));
    }
    if (!client.refusedDialect.isEmpty() && input["$schema"].toString().contains(client.refusedDialect)) {
        add("refusedDialect", Severity::Warning, "refused-dialect", root,
            Tr::tr("Some releases of %1 reject a $schema that names %2.").arg(client.title, client.refusedDialect));
    }
    if (!client.keyPattern.isEmpty()) {
        thread_local QRegularExpression keys;
        keys.setPattern(client.keyPattern);
        for (const json::Member &field : input["properties"].members()) {
            if (!keys.match(field.name()).hasMatch()) {
                add("keyPattern", Severity::Error, "invalid-key", root + json::Path{"properties", field.name()},
                    Tr::tr("%1 rejects an argument whose name does not match %2.")
                        .arg(client.title, client.keyPattern));
            }
        }
    }
    if (!client.arraysNeedItems && client.removedKeywords.isEmpty())
        return findings;
    forEachSchema(input, root, [&](const json::Value &schema, const json::Path &path) {
        if (client.arraysNeedItems && declaredTypes(schema).contains("array") && !schema["items"].exists()) {
            add("arraysNeedItems", Severity::Error, "array-without-items", path,
                Tr::tr("%1 rejects a tool with an array that has no \"items\".").arg(client.title));
        }
        for (const QString &removed : client.removedKeywords) {
            if (schema[removed].isObject() && schema[removed].size() > 0) {
                add("removedKeywords", Severity::Warning, "removed-keyword", path,
                    Tr::tr("%1 removes %2, so the model does not learn what belongs there.")
                        .arg(client.title, removed));
            }
        }
    });
    return findings;
}

} // namespace mcpdesk::checks

#include "app/mcp/Skill.h"

#include <QCryptographicHash>
#include <QScopeGuard>
#include <algorithm>
#include <yaml.h>

namespace mcpdesk::mcp {
namespace {

/// Follows the JSON, so aliases in the YAML cannot multiply the work.
bool yamlEquals(yaml_document_t &document, int index, const json::Value &value)
{
    const auto textOf = [&document](int at) {
        const yaml_node_t *node = yaml_document_get_node(&document, at);
        return node->type == YAML_SCALAR_NODE
                   ? QString::fromUtf8(reinterpret_cast<const char *>(node->data.scalar.value),
                                       qsizetype(node->data.scalar.length))
                   : QString();
    };
    const yaml_node_t *node = yaml_document_get_node(&document, index);
    if (node && node->type == YAML_SEQUENCE_NODE && value.isArray()) {
        return std::ranges::equal(
            std::span(node->data.sequence.items.start, node->data.sequence.items.top), value.items(),
            [&](int item, const json::Value &other) { return yamlEquals(document, item, other); });
    }
    if (node && node->type == YAML_MAPPING_NODE && value.isObject()) {
        const std::span pairs(node->data.mapping.pairs.start, node->data.mapping.pairs.top);
        QStringList keys;
        const bool matches =
            std::ssize(pairs) == value.size() && std::ranges::all_of(pairs, [&](yaml_node_pair_t pair) {
                return yamlEquals(document, pair.value, value[keys.emplace_back(textOf(pair.key))]);
            });
        return matches && keys.removeDuplicates() == 0;
    }
    if (!node || node->type != YAML_SCALAR_NODE || !value.exists())
        return false;
    const QString text = textOf(index);
    if (value.isString())
        return text == value.toString();
    const Result<json::Value> typed = json::parse(text.isEmpty() || text == u"~" ? "null" : text.toLower());
    return node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && typed && json::equivalent(*typed, value);
}

bool frontmatterEquals(const QByteArray &markdown, const json::Value &value)
{

    const qsizetype end = markdown.left(maxFrontmatterBytes).indexOf("\n---");
    yaml_parser_t parser;
    if (end < 0 || !markdown.left(6).contains("---") || yaml_parser_initialize(&parser) == 0)
        return false;
    const auto freeParser = qScopeGuard([&parser] { yaml_parser_delete(&parser); });
    yaml_parser_set_input_string(&parser, reinterpret_cast<const uchar *>(markdown.constData()), end + 1);
    yaml_document_t document;
    if (yaml_parser_load(&parser, &document) == 0)
        return false;
    const auto freeDocument = qScopeGuard([&document] { yaml_document_delete(&document); });
    return yamlEquals(document, 1, value);
}

} // namespace

bool offersSkills(const ServerInfo &info)
{
    return info.capabilities["extensions"][metaKey("skills")].isObject();
}

QStringList Skill::files() const
{
    QStringList uris{uri()};
    for (const json::Value &file : entry["resources"].items())
        uris += file["uri"].toString();
    uris.removeDuplicates();
    return uris;
}

Result<> Skill::verify(const QString &file, const json::Value &contents) const
{
    const auto mismatch = [&file](const QString &what) {
        return fail(Error::Kind::Protocol, Step::Call,
                    Tr::tr("%1 does not match the skill's entry: %2.").arg(file, what),
                    Tr::tr("It is not used. Try again, in case the skill has just changed."));
    };
    if (contents.size() != 1)
        return mismatch(Tr::tr("it is not one file"));
    const json::Value &content = contents.at(0);
    const QByteArray bytes =
        content["text"].isString() ? content["text"].toUtf8() : QByteArray::fromBase64(content["blob"].toUtf8());
    if (!isDynamic()) {
        const std::span<const json::Value> manifest = entry["resources"].items();
        const auto listed =
            std::ranges::find(manifest, file, [](const json::Value &each) { return each["uri"].toString(); });
        if (listed == manifest.end())
            return mismatch(Tr::tr("it is not in the manifest"));
        if ((*listed)["size"].toInteger() != bytes.size())
            return mismatch(Tr::tr("its size differs"));
        if ((*listed)["digest"].toUtf8() !=
            "sha256:" + QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex())
            return mismatch(Tr::tr("its digest differs"));
    }
    if (file == uri() && !frontmatterEquals(bytes, entry["frontmatter"]))
        return mismatch(Tr::tr("its frontmatter differs"));
    return {};
}

} // namespace mcpdesk::mcp

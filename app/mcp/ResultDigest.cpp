#include "ui/viewers/result/ResultDigest.h"

#include "app/desk/NextPage.h"

#include <algorithm>

namespace mcpdesk::ui {
namespace {

using json::Value;

Value containerSpelledBy(const QByteArray &text)
{
    const QByteArrayView start = QByteArrayView(text).trimmed();
    return start.startsWith('{') || start.startsWith('[') ? json::parse(text).value_or(Value()) : Value();
}

ResultBlock blockOfContents(const Value &contents)
{
    ResultBlock block{
        .source = contents, .uri = contents["uri"].toString(), .mimeType = contents["mimeType"].toString()};
    if (contents["text"].isString()) {
        block.kind = ResultBlock::Kind::Text;
        block.text = contents["text"].toUtf8();
        block.data = containerSpelledBy(block.text);
    } else if (contents["blob"].isString()) {
        block.kind = block.mimeType.startsWith(u"image/") ? ResultBlock::Kind::Image : ResultBlock::Kind::Blob;
        block.base64 = contents["blob"];
    }
    return block;
}

ResultBlock blockOfContent(const Value &content)
{
    const Value &type = content["type"];
    if (type.is("resource") && content["resource"].isObject())
        return blockOfContents(content["resource"]);
    if (type.is("text"))
        return blockOfContents(content);
    ResultBlock block{.source = content, .uri = content["uri"].toString(), .mimeType = content["mimeType"].toString()};
    if (type.is("resource_link") && content["uri"].isString()) {
        block.kind = ResultBlock::Kind::Link;
    } else if ((type.is("image") || type.is("audio")) && content["data"].isString()) {
        block.kind = type.is("image") ? ResultBlock::Kind::Image : ResultBlock::Kind::Audio;
        block.base64 = content["data"];
    }
    return block;
}

std::vector<ResultBlock> blocksOf(const Value &result)
{
    std::vector<ResultBlock> blocks;
    for (const Value &content : result["content"].items())
        blocks.push_back(blockOfContent(content));
    for (const Value &contents : result["contents"].items())
        blocks.push_back(blockOfContents(contents));
    for (const Value &message : result["messages"].items()) {
        const Value &content = message["content"];
        for (const Value &part : content.isArray() ? content.items() : std::span(&content, 1)) {
            blocks.push_back(blockOfContent(part.exists() ? part : message));
            blocks.back().role = message["role"].toString();
        }
    }
    return blocks;
}

/// The members of a result that are not its blocks, its data or the protocol's own marks.
Value restOf(Value result)
{
    for (const char *list : {"content", "contents", "messages"}) {
        if (result[list].isArray())
            result.set(list, {});
    }
    for (const char *mark : {"structuredContent", "isError", "resultType", "ttlMs", "cacheScope"})
        result.set(mark, {});
    const auto isProtocols = [](const json::Member &member) {
        return member.name().startsWith(u"io.modelcontextprotocol/");
    };
    if (std::ranges::all_of(result["_meta"].members(), isProtocols))
        result.set("_meta", {});
    return result.size() > 0 ? result : Value();
}

} // namespace

ResultDigest::ResultDigest(const Value &result)
    : blocks(blocksOf(result)), data(result["structuredContent"]), isError(result["isError"].isTrue())
{
    const bool holdsBlocks =
        result["content"].isArray() || result["contents"].isArray() || result["messages"].isArray();
    if (holdsBlocks || data.exists()) {
        rest = restOf(result);
        const auto holdsJson = [](const ResultBlock &block) { return block.data.exists(); };
        if (!data.exists() && !result["messages"].exists() && std::ranges::count_if(blocks, holdsJson) == 1)
            data = std::ranges::find_if(blocks, holdsJson)->data;
        std::erase_if(blocks, [this](const ResultBlock &block) {
            const bool named = !block.role.isEmpty() || (!block.uri.isEmpty() && blocks.size() > 1);
            return !named && block.data.exists() && block.data == data;
        });
        nextCursor = desk::nextCursorIn(data);
    } else if (result != Value::object()) {
        data = result;
        // In the protocol's own lists, an empty string is a cursor too.
        nextCursor = result["nextCursor"].isString() ? result["nextCursor"] : Value();
    }
    tables = json::findTables(data);
}

} // namespace mcpdesk::ui

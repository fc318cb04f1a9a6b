#include "app/mcp/ResultDigest.h"

#include <algorithm>

namespace mcpdesk::mcp {
namespace {

using json::Value;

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
    } else if (result != Value::object()) {
        data = result;
    }
    tables = json::findTables(data);
}

} // namespace mcpdesk::mcp

#include "app/mcp/ResultData.h"

#include "app/mcp/ResultBlock.h"

namespace mcpdesk::mcp {

namespace {

json::Value dataInBlock(const json::Value &block)
{
    return containerSpelledBy(block["text"].toUtf8());
}

json::Value withTextParsedIn(json::Value block)
{
    if (const json::Value data = dataInBlock(block); data.exists())
        block.set("text", data);
    for (const char *inner : {"resource", "content"}) {
        if (block[inner].isObject())
            block.set(inner, withTextParsedIn(block[inner]));
    }
    return block;
}

} // namespace

QString resultText(const json::Value &result)
{
    QStringList texts;
    for (const json::Value &block : result["content"].items()) {
        if (block["text"].isString())
            texts += block["text"].toString();
    }
    return texts.join('\n');
}

json::Value resultData(const json::Value &result)
{
    return result["structuredContent"].exists() ? result["structuredContent"] : dataInBlock(result["content"].at(0));
}

json::Value withTextParsed(const json::Value &result)
{
    json::Value opened = result;
    for (const char *key : {"content", "contents", "messages"}) {
        if (!result[key].isArray())
            continue;
        std::vector<json::Value> blocks;
        std::ranges::transform(result[key].items(), std::back_inserter(blocks), withTextParsedIn);
        opened.set(key, json::Value::array(std::move(blocks)));
    }
    return opened;
}

} // namespace mcpdesk::mcp

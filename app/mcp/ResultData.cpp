#include "app/support/suite/ResultData.h"

#include "app/support/Text.h"

namespace mcpdesk::support {

namespace {

json::Value dataInBlock(const json::Value &block)
{
    const json::Value data = json::parse(block["text"].toUtf8()).value_or(json::Value());
    return data.isObject() || data.isArray() ? data : json::Value();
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
        if (result[key].isArray())
            opened.set(key, jsonArray(result[key].items(), withTextParsedIn));
    }
    return opened;
}

} // namespace mcpdesk::support

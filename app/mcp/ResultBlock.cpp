#include "app/mcp/ResultBlock.h"

namespace mcpdesk::mcp {

using json::Value;

Value containerSpelledBy(const QByteArray &text)
{
    const QByteArrayView start = QByteArrayView(text).trimmed();
    return start.startsWith('{') || start.startsWith('[') ? json::parse(text).value_or(Value()) : Value();
}

ResultBlock readResourceContents(const Value &contents)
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

ResultBlock readContent(const Value &content)
{
    const Value &type = content["type"];
    if (type.is("resource") && content["resource"].isObject())
        return readResourceContents(content["resource"]);
    if (type.is("text") || !type.exists())
        return readResourceContents(content);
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
        blocks.push_back(readContent(content));
    for (const Value &contents : result["contents"].items())
        blocks.push_back(readResourceContents(contents));
    for (const Value &message : result["messages"].items()) {
        const Value &content = message["content"];
        for (const Value &part : content.isArray() ? content.items() : std::span(&content, 1)) {
            blocks.push_back(readContent(part.exists() ? part : message));
            blocks.back().role = message["role"].toString();
        }
    }
    return blocks;
}

Result<QByteArray> bytesOf(const ResultBlock &block)
{
    if (!block.base64.exists())
        return block.text;
    // Many encoders break their output into lines.
    QByteArray text = block.base64.toUtf8();
    text.removeIf([](char byte) { return byte == '\n' || byte == '\r'; });
    if (auto decoded = QByteArray::fromBase64Encoding(std::move(text), QByteArray::AbortOnBase64DecodingErrors))
        return *decoded;
    return fail(Error::Kind::Protocol, Step::Call, Tr::tr("The server's data is not valid base64."),
                Tr::tr("The Raw tab, or --json, shows what it sent."));
}

qsizetype byteCountOf(const ResultBlock &block)
{
    if (!block.base64.exists())
        return block.text.size();
    // Each line break is spelled as an escape of two characters, and a slash may be.
    const std::string_view spelling = block.base64.spelling();
    const QByteArrayView text(spelling.data(), qsizetype(spelling.size()));
    const qsizetype digits = text.size() - text.count('=') - 2 * text.count('\\') + text.count("\\/");
    return std::max<qsizetype>(digits, 0) * 3 / 4;
}

} // namespace mcpdesk::mcp

#pragma once

#include "app/json/Value.h"

namespace mcpdesk::mcp {

/// One content block, prompt message or resource content, ready to be shown.
struct ResultBlock {
    enum class Kind { Text, Image, Audio, Blob, Link, Other };

    Kind kind = Kind::Other;
    json::Value source; ///< The block as it came; of an embedded resource, that resource.
    QString role;       ///< Of a prompt's message.
    QString uri;
    QString mimeType;
    QByteArray text;
    json::Value data;   ///< The array or object that the text spells, if any.
    json::Value base64; ///< Of an image, audio or blob.

    /// Text that is neither a message nor a resource.
    bool isBareText() const { return kind == Kind::Text && role.isEmpty() && uri.isEmpty(); }
};

/// Reads a content block of a tool's result or of a message.
ResultBlock readContent(const json::Value &content);
/// Reads one of the `contents` of a resource.
ResultBlock readResourceContents(const json::Value &contents);
/// All blocks of the result of tools/call, resources/read or prompts/get.
std::vector<ResultBlock> blocksOf(const json::Value &result);

/// The array or object that `text` spells as JSON; else Missing.
json::Value containerSpelledBy(const QByteArray &text);
/// The block's text, or its decoded base64.
Result<QByteArray> bytesOf(const ResultBlock &block);
/// The size of bytesOf(), without decoding.
qsizetype byteCountOf(const ResultBlock &block);

} // namespace mcpdesk::mcp

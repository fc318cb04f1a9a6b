#pragma once

#include "app/json/Table.h"

namespace mcpdesk::ui {

/// One content block, prompt message or resource content, ready to be shown.
struct ResultBlock {
    enum class Kind { Text, Image, Audio, Blob, Link, Other };

    Kind kind = Kind::Other;
    json::Value source; ///< The block as it came.
    QString role;       ///< Of a prompt's message.
    QString uri;
    QString mimeType;
    QByteArray text;
    json::Value data;   ///< The array or object that the text spells, if any.
    json::Value base64; ///< Of an image, audio or blob.

    /// Text that is neither a message nor a resource.
    bool isBareText() const { return kind == Kind::Text && role.isEmpty() && uri.isEmpty(); }
};

/// What there is to see in a result. Making one parses text blocks, so a large one is made in the background.
struct ResultDigest {
    explicit ResultDigest(const json::Value &result);

    /// The blocks, except for a bare text block that only repeats `data`.
    std::vector<ResultBlock> blocks;
    /// structuredContent, else the JSON of the only text block that holds any, else a result that has no blocks.
    json::Value data;
    std::vector<json::Table> tables;
    json::Value nextCursor;
    /// The members that neither `blocks` nor `data` show, such as a server's own _meta.
    json::Value rest;
    bool isError = false;
};

} // namespace mcpdesk::ui

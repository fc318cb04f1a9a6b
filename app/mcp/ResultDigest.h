#pragma once

#include "app/json/Table.h"
#include "app/mcp/ResultBlock.h"

namespace mcpdesk::mcp {

/// What there is to see in a result. Making one parses text blocks, so a large one is made in the background.
struct ResultDigest {
    explicit ResultDigest(const json::Value &result);

    /// The blocks, except for a bare text block that only repeats `data`.
    std::vector<ResultBlock> blocks;
    /// structuredContent, else the JSON of the only text block that holds any, else a result that has no blocks.
    json::Value data;
    std::vector<json::Table> tables;
    /// The members that neither `blocks` nor `data` show, such as a server's own _meta.
    json::Value rest;
    bool isError = false;
};

} // namespace mcpdesk::mcp

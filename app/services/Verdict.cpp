#include "app/services/Verdict.h"

namespace mcpdesk::services {

Verdict readVerdict(const json::Value &result)
{
    if (!result["isError"].isTrue())
        return {};
    const json::Value &content = result["structuredContent"];
    if (content["outcome"].is("unknown") || content["error"]["recovery"].is("read-before-retry"))
        return {Verdict::Kind::Unsure};
    return {content["outcome"].is("rejected") ? Verdict::Kind::Rejected : Verdict::Kind::Failed};
}

QStringList generatedIdFields(const mcp::Tool &tool)
{
    QStringList fields;
    if (!tool.isWrite())
        return fields;
    const json::Value &properties = tool.inputSchema()["properties"];
    // Elsewhere a requestId may name an existing record, so it counts only where it makes the tool idempotent.
    if (tool.isIdempotent() && properties["requestId"]["format"].is("uuid"))
        fields += "requestId";
    if (properties["idempotencyKey"].exists())
        fields += "idempotencyKey";
    return fields;
}

} // namespace mcpdesk::services

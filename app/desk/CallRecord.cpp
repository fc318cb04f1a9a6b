#include "app/desk/CallRecord.h"

namespace mcpdesk::desk {

store::Effect storedEffect(const mcp::Tool &tool)
{
    if (tool.effect() == mcp::Tool::Effect::Destructive)
        return store::Effect::Destructive;
    return tool.isWrite() ? store::Effect::Write : store::Effect::Read;
}

store::Outcome outcomeOfVerdict(services::Verdict::Kind kind, bool isWrite)
{
    switch (kind) {
    case services::Verdict::Kind::Done:
        return store::Outcome::Ok;
    case services::Verdict::Kind::Rejected:
        return store::Outcome::Rejected;
    case services::Verdict::Kind::Unsure:
        return isWrite ? store::Outcome::Unknown : store::Outcome::ToolError;
    default:
        return store::Outcome::ToolError;
    }
}

} // namespace mcpdesk::desk

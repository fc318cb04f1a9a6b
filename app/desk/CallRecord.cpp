#include "app/desk/CallRecord.h"

#include "app/secrets/Redactor.h"

namespace mcpdesk::desk {
namespace {

void teachSecret(secrets::Redactor &redactor, const json::Value &value)
{
    if (value.isString() || value.isNumber())
        redactor.remember(json::plainText(value));
    for (const json::Value &item : value.items())
        teachSecret(redactor, item);
    for (const json::Member &member : value.members())
        teachSecret(redactor, member.value);
}

} // namespace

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

void rememberSecrets(secrets::Redactor &redactor, const json::Value &arguments, const QList<json::Path> &paths)
{
    for (const json::Path &path : paths) {
        teachSecret(redactor, json::find(arguments, path));
        if (const auto *name = path.isEmpty() ? nullptr : std::get_if<QString>(&path.last()))
            redactor.rememberField(*name);
    }
}

} // namespace mcpdesk::desk

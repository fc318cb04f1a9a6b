#include "app/mcp/InputRequest.h"

namespace mcpdesk::mcp {

InputRequest::InputRequest(Kind kind, json::Value params, std::function<void(const json::Value &)> respond,
                           QObject *parent)
    : QObject(parent), m_kind(kind), m_params(std::move(params)), m_respond(std::move(respond))
{
}

json::Value InputRequest::defaults() const
{
    std::vector<json::Member> members;
    for (const json::Member &field : schema()["properties"].members())
        members.push_back({field.key, field.value["default"]});
    return json::Value::object(std::move(members));
}

void InputRequest::accept(const json::Value &content)
{
    respond(json::Value::object({{"action", "accept"}, {"content", content}}));
}

void InputRequest::answerSampling(const QString &text)
{
    respond(json::Value::object({{"role", "assistant"},
                                 {"content", json::Value::object({{"type", "text"}, {"text", text}})},
                                 {"model", "mcp-desk-user"},
                                 {"stopReason", "endTurn"}}));
}

void InputRequest::decline()
{
    respond(m_kind == Kind::Sampling ? json::Value() : json::Value::object({{"action", "decline"}}));
}

void InputRequest::dismiss()
{
    respond(m_kind == Kind::Sampling ? json::Value() : json::Value::object({{"action", "cancel"}}));
}

void InputRequest::respond(const json::Value &result)
{
    deleteLater();
    if (m_respond)
        std::exchange(m_respond, {})(result);
}

} // namespace mcpdesk::mcp

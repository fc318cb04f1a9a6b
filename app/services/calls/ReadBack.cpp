#include "app/services/calls/ReadBack.h"

namespace mcpdesk::services {
namespace {

/// `tool` with those of the write's arguments that are named.
ToolRead readWith(const char *tool, const CallFacts &write, std::initializer_list<const char *> names)
{
    ToolRead read{tool};
    for (const char *name : names)
        read.arguments.set(name, write.arguments[name]);
    return read;
}

std::optional<ToolRead> paperclipReadBack(const CallFacts &write)
{
    if (write.arguments["taskId"].exists())
        return readWith("paperclip_read_task", write, {"companyId", "taskId"});
    if (write.tool.name() != u"paperclip_create_task")
        return std::nullopt;
    ToolRead search = readWith("paperclip_search_tasks", write, {"companyId"});
    search.arguments.set("query", write.arguments["title"].toString().trimmed());
    search.arguments.set("limit", 30);
    search.arguments.set("offset", 0);
    return search;
}

std::optional<ToolRead> deputiseReadBack(const CallFacts &write)
{
    const QString name = write.tool.name();
    if (name == u"start_chat")
        return ToolRead{"list_chats"};
    if (name == u"send_message")
        return readWith("chat_thread", write, {"chatId", "conversationId"});
    if (name == u"create_agent" || name == u"delete_agent")
        return ToolRead{"list_my_agents"};
    if (name == u"answer_escalation")
        return ToolRead{"list_escalated_questions"};
    if (name == u"add_memory" || name == u"clear_memory")
        return readWith("list_memory", write, {"agentId", "recipientId"});
    if (name == u"set_agent_topics")
        return readWith("get_agent_topics", write, {"agentId"});
    if (name == u"set_agent_facts" || name == u"update_agent_configuration")
        return readWith("get_agent_configuration", write, {"agentId"});
    return std::nullopt;
}

} // namespace

std::optional<ToolRead> readBack(const CallFacts &write)
{
    if (isPaperclipTool(write.tool))
        return paperclipReadBack(write);
    return write.service == Service::Deputise ? deputiseReadBack(write) : std::nullopt;
}

} // namespace mcpdesk::services

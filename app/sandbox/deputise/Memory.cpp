// The notes that an assistant keeps about each person it is shared with.

#include "app/sandbox/deputise/Knowledge.h"

namespace mcpdesk::sandbox::deputise {
namespace {

Table::Pattern notesOf(const Value &share)
{
    return {{"agentId", share["agentId"]}, {"recipientId", share["recipientId"]}};
}

bool ownsAgent(const Invocation &call, const Value &agentId)
{
    return call.store.agents.count({{"agentId", agentId}, {"ownerId", call.caller}}) > 0;
}

const Value &reachableShare(const Invocation &call)
{
    const Value &agentId = call.in["agentId"];
    const Value &recipientId = call.in["recipientId"];
    const Value *share =
        call.store.shares.find({{"agentId", agentId}, {"recipientId", orElse(recipientId, call.caller)}});
    if (!share || (recipientId.exists() && !ownsAgent(call, agentId)))
        throw Failure("SHARE_NOT_FOUND", "There is no such share, or only the assistant's owner can reach it.");
    return *share;
}

Value &reachableNote(const Invocation &call)
{
    Value *note = call.store.memories.find({{"memoryId", call.in["memoryId"]}});
    if (!note || ((*note)["recipientId"] != call.caller && !ownsAgent(call, (*note)["agentId"])))
        throw Failure("MEMORY_NOTE_NOT_FOUND", "You can reach no note with this id. list_memory shows them.");
    return *note;
}

Value listMemory(const Invocation &call)
{
    return Value::object(
        {{"notes", Value::array(call.store.memories.where(notesOf(reachableShare(call))))}, {"limit", maxNotes}});
}

Value addMemory(const Invocation &call)
{
    return addNote(call.store, reachableShare(call), call.in["content"], "MCP");
}

Value updateMemory(const Invocation &call)
{
    Value &note = reachableNote(call);
    note.set("content", call.in["content"]);
    return note;
}

Value removeMemory(const Invocation &call)
{
    return Value::object({{"removed", call.store.memories.remove({{"memoryId", reachableNote(call)["memoryId"]}})}});
}

Value clearMemory(const Invocation &call)
{
    return Value::object({{"removed", call.store.memories.remove(notesOf(reachableShare(call)))}});
}

} // namespace

Value addNote(Store &store, const Value &share, const Value &content, const char *source)
{
    if (store.memories.count(notesOf(share)) >= maxNotes)
        throw Failure("MEMORY_FULL", "This share has 30 notes already. Remove one first.");
    return store.memories.insert(Value::object({{"memoryId", newId("mem_")},
                                                {"agentId", share["agentId"]},
                                                {"recipientId", share["recipientId"]},
                                                {"content", content},
                                                {"source", source},
                                                {"createdAt", store.site.timestamp()}}));
}

ToolHandlers memoryTools()
{
    return {{"list_memory", listMemory},
            {"add_memory", addMemory},
            {"update_memory", updateMemory},
            {"remove_memory", removeMemory},
            {"clear_memory", clearMemory}};
}

} // namespace mcpdesk::sandbox::deputise

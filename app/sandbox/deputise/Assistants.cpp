// The account, and the assistants that it owns and shares.

#include "app/sandbox/deputise/Knowledge.h"

namespace mcpdesk::sandbox::deputise {
namespace {

QString plansUrl(const Store &store)
{
    return store.site.origin + "/subscribe";
}

void checkPlan(const Invocation &call)
{
    const Value plan = call.store.planOf(call.caller);
    const Value action = Value::object({{"actionUrl", plansUrl(call.store)}});
    if (!plan.exists())
        throw Failure("SUBSCRIPTION_REQUIRED", "Choose a plan on the website first; the free one will do.", action);
    if (call.in["model"].is("premium") && !plan["premium"].isTrue())
        throw Failure("PREMIUM_MODEL_NOT_AVAILABLE", "Your plan does not include the premium model.", action);
    if (!call.in["agentId"].exists() &&
        call.store.agents.count({{"ownerId", call.caller}}) >= *plan["agentLimit"].toInteger())
        throw Failure("AGENT_LIMIT_REACHED", "Your plan has no room for another assistant.", action);
}

Value accountStatus(const Invocation &call)
{
    const Value plan = call.store.planOf(call.caller);
    Value steps = Value::array();
    if (!plan.exists())
        steps.append(Value::object({{"step", "CHOOSE_PLAN"}, {"actionUrl", plansUrl(call.store)}}));
    return merged(call.store.person(call.caller),
                  Value::object({{"agentCount", call.store.agents.count({{"ownerId", call.caller}})},
                                 {"agentLimit", orElse(plan["agentLimit"], 0)},
                                 {"nextSteps", steps}}));
}

Value credits(const Invocation &call)
{
    Value &person = call.store.person(call.caller);
    person.set("ledgerOpenedAt", orElse(person["ledgerOpenedAt"], call.store.site.timestamp()));
    return Value::object({{"turnsUsedToday", call.store.turnsToday(call.caller)},
                          {"dailyTurns", maxDailyTurns},
                          {"ledgerOpenedAt", person["ledgerOpenedAt"]}});
}

Value listAgents(const Invocation &call)
{
    return Value::object({{"agents", Value::array(call.store.agents.where({{"ownerId", call.caller}}))}});
}

Value creationResult(const Store &store, const Value &agent, bool alreadyCreated)
{
    return merged(agent, Value::object({{"topics", Value::array(store.topics.where({{"agentId", agent["agentId"]}}))},
                                        {"alreadyCreated", alreadyCreated}}));
}

Value createAgent(const Invocation &call)
{
    Store &store = call.store;
    const Value &key = call.in["idempotencyKey"];
    if (const Value *used = store.idempotencyKeys.find({{"key", key}, {"ownerId", call.caller}})) {
        const Value *first = store.agents.find({{"agentId", (*used)["agentId"]}});
        if (!first)
            throw Failure("IDEMPOTENCY_KEY_USED", "This key made an assistant that was deleted. Use a new key.");
        return creationResult(store, *first, true);
    }
    checkPlan(call);
    const Value agentId = newId("agt_");
    const Value identity =
        Value::object({{"agentId", agentId}, {"ownerId", call.caller}, {"createdAt", store.site.timestamp()}});
    const Value agent = merged(merged(store.seed["newAgent"], call.in), identity);
    const std::vector<Value> topics = plannedTopics(store, agentId, call.in["topics"]);
    const std::vector<Value> facts = plannedFacts(store, agentId, call.in["facts"]);
    checkInstructionLimit(store, agent, topics);

    store.agents.insert(agent);
    replaceRows(store.topics, agentId, topics);
    replaceRows(store.facts, agentId, facts);
    store.share(agentId, store.person(call.caller), {});
    if (key.exists())
        store.idempotencyKeys.insert(merged(identity, Value::object({{"key", key}})));
    return creationResult(store, agent, false);
}

Value configuration(const Invocation &call)
{
    const Value &agent = call.store.ownedAgent(call.in["agentId"], call.caller);
    const std::vector<Value> facts = call.store.facts.where({{"agentId", agent["agentId"]}});
    return merged(agent, Value::object({{"facts", Value::array(facts)}}));
}

Value updateConfiguration(const Invocation &call)
{
    Value &agent = call.store.ownedAgent(call.in["agentId"], call.caller);
    checkPlan(call);
    const Value changed = merged(agent, call.in);
    checkInstructionLimit(call.store, changed, call.store.topics.where({{"agentId", agent["agentId"]}}));
    agent = changed;
    return configuration(call);
}

Value deleteAgent(const Invocation &call)
{
    Store &store = call.store;
    const Table::Pattern ofAgent{{"agentId", store.ownedAgent(call.in["agentId"], call.caller)["agentId"]}};
    for (const Value &chat : store.chats.where(ofAgent))
        store.messages.remove({{"chatId", chat["chatId"]}});
    for (Table *table : {&store.agents, &store.topics, &store.facts, &store.shares, &store.chats, &store.memories})
        table->remove(ofAgent);
    return Value::object({{"deleted", true}});
}

Value listShares(const Invocation &call)
{
    const Value agentId = call.store.ownedAgent(call.in["agentId"], call.caller)["agentId"];
    return Value::object({{"shares", Value::array(call.store.shares.where({{"agentId", agentId}}))}});
}

Value shareAgent(const Invocation &call)
{
    Store &store = call.store;
    const Value &agent = store.ownedAgent(call.in["agentId"], call.caller);
    refuseSuspended(agent);
    const QString email = call.in["email"].toString().toLower();
    const Value *recipient = store.people.find({{"email", email}});
    if (!recipient) {
        recipient = &store.people.insert(
            Value::object({{"id", newId("usr_")}, {"name", email.section('@', 0, 0)}, {"email", email}}));
    }
    store.share(agent["agentId"], *recipient, call.in["profile"]);
    return *store.shares.find({{"agentId", agent["agentId"]}, {"recipientId", (*recipient)["id"]}});
}

} // namespace

ToolHandlers assistantTools()
{
    return {{"get_account_status", accountStatus},
            {"get_credits", credits},
            {"list_my_agents", listAgents},
            {"create_agent", createAgent},
            {"get_agent_configuration", configuration},
            {"update_agent_configuration", updateConfiguration},
            {"delete_agent", deleteAgent},
            {"list_agent_shares", listShares},
            {"share_agent", shareAgent}};
}

} // namespace mcpdesk::sandbox::deputise

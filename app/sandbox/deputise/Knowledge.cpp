#include "app/sandbox/deputise/Knowledge.h"

#include <QSet>
#include <algorithm>

namespace mcpdesk::sandbox::deputise {
namespace {

QString foldedName(const Value &name)
{
    return name.toString().trimmed().toCaseFolded();
}

Value factLabelled(const std::vector<Value> &facts, const Value &label)
{
    const auto found =
        std::ranges::find(facts, foldedName(label), [](const Value &fact) { return foldedName(fact["label"]); });
    return found == facts.end() ? Value() : *found;
}

Failure unknownTopic()
{
    return {"TOPIC_NOT_FOUND", "This assistant has no such topic. get_agent_topics lists their ids."};
}

void checkFacts(const Store &store, const Value &agentId, const std::vector<Value> &facts)
{
    for (const Value &fact : facts) {
        if (fact["topicId"].isString() && store.topics.count({{"id", fact["topicId"]}, {"agentId", agentId}}) == 0)
            throw unknownTopic();
    }
    if (std::ssize(facts) > maxFacts)
        throw Failure("FACT_LIMIT_EXCEEDED", "An assistant holds at most 50 facts.");
    if (std::ranges::count_if(facts, [](const Value &fact) { return fact["pinned"].isTrue(); }) > maxPinnedFacts)
        throw Failure("PINNED_FACT_LIMIT_EXCEEDED", "At most five facts apply everywhere. Put this one in a topic.");
}

Value getFacts(const Invocation &call)
{
    const Value agentId = call.store.ownedAgent(call.in["agentId"], call.caller)["agentId"];
    return Value::object({{"facts", Value::array(call.store.facts.where({{"agentId", agentId}}))}});
}

Value setFacts(const Invocation &call)
{
    const Value agentId = call.store.ownedAgent(call.in["agentId"], call.caller)["agentId"];
    replaceRows(call.store.facts, agentId, plannedFacts(call.store, agentId, call.in["facts"]));
    return getFacts(call);
}

Value getTopics(const Invocation &call)
{
    const Value agentId = call.store.ownedAgent(call.in["agentId"], call.caller)["agentId"];
    return Value::object({{"topics", Value::array(call.store.topics.where({{"agentId", agentId}}))}});
}

Value setTopics(const Invocation &call)
{
    Store &store = call.store;
    const Value &agent = store.ownedAgent(call.in["agentId"], call.caller);
    const std::vector<Value> topics = plannedTopics(store, agent["agentId"], call.in["topics"]);
    checkInstructionLimit(store, agent, topics);
    const std::vector<Value> held = store.topics.where({{"agentId", agent["agentId"]}});
    replaceRows(store.topics, agent["agentId"], topics);
    for (const Value &topic : held) {
        if (!store.topics.find({{"id", topic["id"]}}))
            store.facts.remove({{"topicId", topic["id"]}});
    }
    return getTopics(call);
}

} // namespace

std::vector<Value> plannedTopics(const Store &store, const Value &agentId, const Value &given)
{
    if (given.size() > maxTopics)
        throw Failure("TOPIC_LIMIT_EXCEEDED", "An assistant has at most 15 topics.");
    Table held(Value::array(store.topics.where({{"agentId", agentId}})));
    QSet<QString> names{foldedName("Other things recorded")};
    std::vector<Value> topics;
    for (const Value &topic : given.items()) {
        if (names.contains(foldedName(topic["name"])))
            throw Failure("DUPLICATE_TOPIC_NAME", "Each topic needs its own name, and not \"Other things recorded\".");
        names.insert(foldedName(topic["name"]));
        Value base = Value::object(
            {{"id", newId("top_")}, {"agentId", agentId}, {"description", ""}, {"instructions", Value::array()}});
        if (topic["id"].exists()) {
            const Value *kept = held.find({{"id", topic["id"]}});
            if (!kept)
                throw unknownTopic();
            base = *kept;
            held.remove({{"id", topic["id"]}});
        }
        topics.push_back(merged(base, topic));
    }
    return topics;
}

std::vector<Value> plannedFacts(const Store &store, const Value &agentId, const Value &given)
{
    const std::vector<Value> held = store.facts.where({{"agentId", agentId}});
    const Value unplaced = Value::object({{"agentId", agentId}, {"topicId", nullptr}, {"pinned", false}});
    std::vector<Value> facts;
    for (const Value &fact : given.items()) {
        if (fact["topicId"].isString() && fact["pinned"].isTrue()) {
            throw Failure::invalidInput(QString("facts.%1.pinned").arg(facts.size()),
                                        "A fact in a topic cannot be pinned too.");
        }
        const bool placed = fact["topicId"].exists() || fact["pinned"].exists();
        facts.push_back(merged(placed ? unplaced : orElse(factLabelled(held, fact["label"]), unplaced), fact));
    }
    checkFacts(store, agentId, facts);
    return facts;
}

void checkInstructionLimit(const Store &store, const Value &agent, const std::vector<Value> &topics)
{
    qint64 count = agent["additionalInstructions"].size();
    for (const Value &topic : topics)
        count += topic["instructions"].size();
    const qint64 limit = *store.seed["instructionLimits"][agent["assistantType"].toString()].toInteger();
    if (count > limit) {
        throw Failure(
            "INSTRUCTION_LIMIT_EXCEEDED",
            QString("This type of assistant takes %1 instructions, those of its topics included.").arg(limit));
    }
}

void replaceRows(Table &table, const Value &agentId, const std::vector<Value> &rows)
{
    table.remove({{"agentId", agentId}});
    for (const Value &row : rows)
        table.insert(row);
}

Value learnFact(Store &store, const Value &agentId, const Value &fact)
{
    std::vector<Value> facts = store.facts.where({{"agentId", agentId}});
    const Value known = factLabelled(facts, fact["label"]);
    if (known.exists()) {
        const QString details = known["details"].toString() + '\n' + fact["details"].toString();
        if (details.size() > maxFactLength)
            throw Failure("FACT_TOO_LONG", "With this addition the fact would pass 2000 characters.");
        std::ranges::find(facts, known)->set("details", details);
    } else {
        facts.push_back(merged(fact, Value::object({{"agentId", agentId}, {"pinned", fact["topicId"].isNull()}})));
    }
    checkFacts(store, agentId, facts);
    replaceRows(store.facts, agentId, facts);
    return orElse(known, fact)["label"];
}

ToolHandlers knowledgeTools()
{
    return {{"get_agent_facts", getFacts},
            {"set_agent_facts", setFacts},
            {"get_agent_topics", getTopics},
            {"set_agent_topics", setTopics}};
}

} // namespace mcpdesk::sandbox::deputise

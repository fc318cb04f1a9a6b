#include "app/sandbox/deputise/Toolbox.h"

#include <algorithm>

namespace mcpdesk::sandbox::deputise {
namespace {

constexpr int readsPerMinute = 60;

void checkInput(const Tool &tool, const Value &arguments, const Grant &grant)
{
    if (const auto problems = tool.input.problems(arguments); !problems.empty()) {
        Value details;
        for (const schema::Problem &problem : problems)
            details.append(Value::object({{"path", dottedPath(problem.path)}, {"message", problem.message}}));
        throw Failure("INVALID_TOOL_INPUT", describeProblems(problems), Value::object({{"details", details}}));
    }
    for (const json::Member &field : tool.entry["fieldScopes"].members()) {
        if (arguments[field.name()].exists() && !grant.scopes.contains(field.value.toString())) {
            throw Failure("INSUFFICIENT_SCOPE",
                          QString("The field %1 needs the scope %2.").arg(field.name(), field.value.toString()));
        }
    }
}

Value failureResult(const Failure &failure)
{
    const Value error =
        Value::object({{"code", failure.code}, {"requestRef", newUuid().left(8)}, {"retryable", false}});
    return toolResult(failure.message, Value::object({{"error", merged(error, failure.fields)}}), true);
}

} // namespace

bool allows(const Grant &grant, const Value &entry)
{
    return containsAll(grant.scopes, splitScopes(entry["scopes"].toString()));
}

Toolbox::Toolbox(Store &store, const Value &catalog) : m_store(store), m_tools(loadTools(catalog))
{
    for (const ToolHandlers &group :
         {assistantTools(), knowledgeTools(), chatTools(), escalationTools(), memoryTools()})
        m_handlers.insert(group);
}

Value Toolbox::list(const Call &call) const
{
    Value listings = Value::array();
    for (const Tool &tool : m_tools) {
        if (allows(call.grant, tool.entry))
            listings.append(tool.listing);
    }
    return Value::object({{"tools", listings}});
}

Value Toolbox::call(const Call &call)
{
    ++m_store.site.counters.calls;
    const auto tool = std::ranges::find(m_tools, call.params["name"].toString(), &Tool::name);
    if (tool == m_tools.end() || !allows(call.grant, tool->entry))
        throw RpcError(RpcError::InvalidParams, "There is no such tool under the scopes that were granted.");
    try {
        return mirroredResult(run(*tool, call));
    } catch (const Failure &failure) {
        return failureResult(failure);
    }
}

void Toolbox::checkRate(const Tool &tool, const Grant &grant)
{
    const Site &site = m_store.site;
    if (site.faults.isOn(Fault::CounterOutage)) {
        throw Failure("RATE_LIMIT_UNAVAILABLE", "Calls cannot be counted just now, so none is run. Try again later.",
                      Value::object({{"retryable", true}}));
    }
    qint64 wait = site.faults.seconds(Fault::RateLimit);
    if (wait == 0 && !tool.isWrite())
        wait = site.throttle(m_readsByAccount.try_emplace(grant.accountId, readsPerMinute).first->second);
    if (wait > 0)
        throw Failure::retryAfter("RATE_LIMITED", "Too many calls. Wait before the next one.", wait);
}

Value Toolbox::run(const Tool &tool, const Call &call)
{
    Site &site = m_store.site;
    checkRate(tool, call.grant);
    const Value arguments = tool.arguments(call.params);
    checkInput(tool, arguments, call.grant);
    if (site.faults.take(Fault::ServerError))
        throw Failure("INTERNAL_ERROR", "Something went wrong on the server.");

    Value output = tool.output.stripped(m_handlers.value(tool.name)({m_store, arguments, call.grant.accountId}));
    if (tool.isWrite() && !output["alreadyCreated"].isTrue()) {
        ++site.counters.writes;
        call.response.dropped = site.faults.take(Fault::DropReply);
    }
    if (site.faults.take(Fault::InvalidOutput) || !tool.output.problems(output).empty())
        throw Failure("INVALID_TOOL_OUTPUT", "The tool ran, but its result does not fit its schema.");
    return output;
}

} // namespace mcpdesk::sandbox::deputise

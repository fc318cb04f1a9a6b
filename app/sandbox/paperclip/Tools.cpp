#include "app/sandbox/paperclip/Tools.h"

#include <algorithm>

namespace mcpdesk::sandbox::paperclip {
namespace {

Value textFailure(const QString &text)
{
    return toolResult(text, {}, true);
}

Value unknownOutcome(const Value &arguments)
{
    return mirroredResult(
        Value::object({{"outcome", "unknown"},
                       {"requestId", arguments["requestId"]},
                       {"message", "This write is not confirmed. Look at the task and its comments first, and keep "
                                   "the requestId if you try again: a new one could make the change twice."}}),
        true);
}

Value invalidArguments(const std::vector<schema::Problem> &problems)
{
    Value issues;
    for (const schema::Problem &problem : problems) {
        issues.append(Value::object(
            {{"path", dottedPath(problem.path)}, {"code", problem.keyword}, {"message", problem.message}}));
    }
    return mirroredResult(Value::object({{"outcome", "rejected"},
                                         {"phase", "validation"},
                                         {"message", "The arguments do not fit the tool, so nothing was done."},
                                         {"issues", issues}}),
                          true);
}

QString scopeOf(const Tool &tool)
{
    return orElse(tool.entry["scope"], tool.isWrite() ? "paperclip:write" : "paperclip:read").toString();
}

bool isOperation(const QString &name)
{
    return !name.endsWith("_api");
}

/// A UUID may be written in capitals.
Value withLowerCaseIds(const Value &arguments)
{
    Value lowered = arguments;
    for (const json::Member &argument : arguments.members()) {
        if (argument.name().endsWith("Id") && isUuid(argument.value.toString()))
            lowered.set(argument.name(), argument.value.toString().toLower());
    }
    return lowered;
}

} // namespace

Tools::Tools(Site &site, Workspace &workspace, const Value &catalog)
    : m_site(site), m_workspace(workspace), m_tools(loadTools(catalog))
{
}

Value Tools::list() const
{
    Value listings = Value::array();
    for (const Tool &tool : m_tools)
        listings.append(tool.listing);
    return Value::object({{"tools", listings}});
}

Value Tools::call(const Call &call)
{
    ++m_site.counters.calls;
    if (const int wait = m_site.faults.seconds(Fault::RateLimit))
        throw Refusal(errorResponse("temporarily_unavailable", "Too many calls.", 429)
                          .with("Retry-After", QString::number(wait)));
    return dispatch(call.params["name"].toString(), call.params, call);
}

Value Tools::dispatch(const QString &name, const Value &params, const Call &call)
{
    const auto tool = std::ranges::find(m_tools, name, &Tool::name);
    if (tool == m_tools.end())
        return textFailure("There is no such tool.");
    const Value given = tool->arguments(params);
    if (const auto problems = tool->input.problems(given); !problems.empty())
        return invalidArguments(problems);
    const Value arguments = withLowerCaseIds(given);
    if (arguments["companyId"].exists() && arguments["companyId"].toString() != call.grant.organizationId)
        return textFailure("This connection is for another organization; paperclip_connection gives its companyId.");
    if (name == "paperclip_search_api")
        return mirroredResult(operations(arguments["query"].toString()));
    if (name == "paperclip_call_api") {
        const QString operation = arguments["operationId"].toString();
        return isOperation(operation) ? dispatch(operation, arguments, call)
                                      : textFailure("Name an operation that paperclip_search_api returns.");
    }
    if (!call.grant.scopes.contains(scopeOf(*tool)))
        return textFailure(scopeOf(*tool) + " permission is required. Connect again, and allow it.");
    if (m_site.faults.take(Fault::ServerError))
        return textFailure("The server failed. If this was a write, it is unconfirmed: check before you repeat it.");
    const bool hasReceipt = tool->isWrite() && !tool->entry["ticket"].isTrue();
    return hasReceipt ? write(*tool, arguments, call) : run(*tool, arguments, call.grant);
}

Value Tools::operations(const QString &query) const
{
    Value found = Value::array();
    for (const Tool &tool : m_tools) {
        const QString text = tool.name + ' ' + tool.listing["description"].toString();
        const auto isIn = [&text](const QString &word) { return text.contains(word, Qt::CaseInsensitive); };
        if (isOperation(tool.name) && std::ranges::all_of(query.split(' '), isIn)) {
            found.append(Value::object({{"operationId", tool.name},
                                        {"description", tool.listing["description"]},
                                        {"scope", scopeOf(tool)},
                                        {"inputSchema", tool.listing["inputSchema"]}}));
        }
    }
    return Value::object({{"operations", found}});
}

Value Tools::run(const Tool &tool, const Value &arguments, const Grant &grant)
{
    try {
        return mirroredResult(m_workspace.run(tool.name.section('_', 1), arguments, grant));
    } catch (const Rejection &rejection) {
        if (!tool.isWrite() || tool.entry["ticket"].isTrue())
            return textFailure(rejection.message);
        return mirroredResult(Value::object({{"outcome", "rejected"},
                                             {"requestId", arguments["requestId"]},
                                             {"status", rejection.status},
                                             {"message", rejection.message}}),
                              true);
    }
}

Value Tools::write(const Tool &tool, const Value &arguments, const Call &call)
{
    const QStringList key{call.grant.organizationId, call.grant.accountId, tool.name,
                          arguments["requestId"].toString()};
    if (const auto receipt = m_receipts.constFind(key); receipt != m_receipts.cend()) {
        return json::equivalent(receipt->arguments, arguments)
                   ? receipt->result
                   : textFailure("This requestId was used with other arguments. Use a new one for a new change.");
    }
    Value result =
        m_site.faults.take(Fault::UnconfirmedWrite) ? unknownOutcome(arguments) : run(tool, arguments, call.grant);
    m_receipts.insert(key, {arguments, result});
    if (result["isError"].isTrue())
        return result;
    ++m_site.counters.writes;
    call.response.dropped = m_site.faults.take(Fault::DropReply);
    return m_site.faults.take(Fault::UnknownOutcome) ? unknownOutcome(arguments) : result;
}

} // namespace mcpdesk::sandbox::paperclip

#include "app/support/serve/Mock.h"

#include "app/Async.h"
#include "app/desk/StdioPump.h"
#include "app/mcp/Protocol.h"

namespace mcpdesk::support {

namespace {

using json::Value;

Value resultResponse(const Value &request, const Value &result)
{
    return Value::object({{"jsonrpc", "2.0"}, {"id", request["id"]}, {"result", result}});
}

/// Generated ids differ from run to run, and secrets were not kept.
bool isSameCall(const store::Call &call, const Value &params)
{
    Value recorded = call.arguments;
    Value given = params["arguments"].exists() ? params["arguments"] : Value::object();
    for (const json::Path &path : call.generatedPaths + call.secretPaths) {
        recorded = json::withValueAt(recorded, path, nullptr).value_or(recorded);
        given = json::withValueAt(given, path, nullptr).value_or(given);
    }
    return call.tool == params["name"].toString() && (!call.arguments.exists() || json::equivalent(recorded, given));
}

} // namespace

Mock::Mock(const Bundle &bundle)
    : m_catalog(bundle.catalogs.value(0)), m_calls(bundle.calls), m_requests(recordedRequests(bundle.traffic))
{
}

void Mock::take(const json::Value &message, QObject *context, Respond respond)
{
    const bool isRequest = message["method"].exists() && message["id"].exists();
    deliver(context, std::move(respond), isRequest ? responseTo(message) : Value());
}

void Mock::close(QObject *context, std::function<void()> done)
{
    later(context, std::move(done));
}

json::Value Mock::responseTo(const json::Value &request)
{
    const QString method = request["method"].toString();
    if (method == u"initialize")
        return resultResponse(request, handshake(request["params"]));
    if (method == u"ping")
        return resultResponse(request, Value::object());
    if (method == u"tools/call")
        return callResponse(request);
    for (const auto &[list, key, entries] :
         {std::tuple("tools/list", "tools", m_catalog.tools), std::tuple("prompts/list", "prompts", m_catalog.prompts),
          std::tuple("resources/list", "resources", m_catalog.resources),
          std::tuple("resources/templates/list", "resourceTemplates", m_catalog.resourceTemplates)}) {
        if (method == list)
            return resultResponse(request, Value::object({{key, entries.exists() ? entries : Value::array()}}));
    }
    Value params = request["params"];
    params.set("_meta", {});
    const auto recorded = std::find_if(m_requests.crbegin(), m_requests.crend(), [&](const RecordedRequest &it) {
        return it.method == method && json::equivalent(it.params, params);
    });
    // Refusing discovery makes a client of either era shake hands.
    if (recorded == m_requests.crend() || method == u"server/discover")
        return desk::errorResponse(request["id"], mcp::MethodNotFound,
                                   Tr::tr("The bundle holds no answer to this request."));
    Value response = recorded->response;
    response.set("id", request["id"]);
    return response;
}

json::Value Mock::handshake(const json::Value &params) const
{
    const QStringList legacy = mcp::knownVersions().mid(1);
    const QString asked = params["protocolVersion"].toString();
    const auto offered = [](const Value &entries) { return entries.size() > 0 ? Value::object() : Value(); };
    return Value::object({
        {"protocolVersion", legacy.contains(asked) ? asked : legacy.first()},
        {"capabilities",
         Value::object({{"tools", Value::object()},
                        {"prompts", offered(m_catalog.prompts)},
                        {"resources", offered(m_catalog.resources.size() > 0 ? m_catalog.resources
                                                                             : m_catalog.resourceTemplates)}})},
        {"serverInfo",
         Value::object({{"name", Tr::tr("Mock of %1").arg(m_catalog.server)}, {"version", MCPDESK_VERSION}})},
        {"instructions", m_catalog.handshake["instructions"]},
    });
}

json::Value Mock::callResponse(const json::Value &request)
{
    const auto matches = [&request](const store::HistoryEntry &entry) {
        return isSameCall(entry.call, request["params"]);
    };
    const auto first = std::ranges::find_if(m_calls, matches);
    if (first == m_calls.end())
        return desk::errorResponse(request["id"], mcp::InvalidParams,
                                   Tr::tr("The bundle holds no call of this tool with these arguments."));
    const bool isRepeated = std::any_of(std::next(first), m_calls.end(), matches);
    const store::HistoryEntry entry = isRepeated ? m_calls.takeAt(first - m_calls.begin()) : *first;
    if (entry.result.exists())
        return resultResponse(request, entry.result);
    return desk::errorResponse(
        request["id"], entry.outcome == store::Outcome::Rejected ? mcp::InvalidParams : qint64{mcp::InternalError},
        entry.error.isEmpty() ? Tr::tr("The result of this call was not kept.") : entry.error);
}

} // namespace mcpdesk::support

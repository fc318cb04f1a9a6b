#include "app/diagnose/bundle/Mock.h"

#include "app/base/Async.h"
#include "app/checks/suite/Masks.h"
#include "app/gateway/Responses.h"
#include "app/mcp/Protocol.h"
#include "app/secrets/Redactor.h"

namespace mcpdesk::diagnose {

namespace {

using gateway::resultResponse;
using json::Value;

Value onlyShapeResponse(const Value &request)
{
    return gateway::errorResponse(
        request["id"], mcp::InternalError,
        Tr::tr("This succeeded when it was recorded, but the bundle holds only the shape of its "
               "result. Ask for a bundle that is made with --with-results."));
}

} // namespace

Mock::Key Mock::CallGroup::keyOf(json::Value arguments) const
{
    for (const json::Path &path : ignored)
        arguments = json::withValueAt(arguments, path, nullptr).value_or(arguments);
    return {arguments};
}

Mock::Mock(const Bundle &bundle) : m_bundle(bundle), m_catalog(bundle.catalogs.value(0))
{
    for (qsizetype index = 0; index < bundle.calls.size(); ++index) {
        const store::Call &call = bundle.calls[index].call;
        // The empty path ignores all arguments, where the bundle has none.
        const QList<json::Path> ignored =
            call.arguments.exists() ? call.generatedPaths + call.secretPaths : QList<json::Path>(1);
        QList<CallGroup> &groups = m_calls[call.tool];
        const auto found = std::ranges::find(groups, ignored, &CallGroup::ignored);
        CallGroup &group = found == groups.end() ? groups.emplaceBack(CallGroup{ignored}) : *found;
        group.unanswered[group.keyOf(call.arguments)] += index;
    }
    for (const RecordedRequest &request : recordedRequests(bundle.traffic))
        m_responses.insert({Value::array({request.method, request.params})}, request.response);
}

void Mock::take(const gateway::Message &message, QObject *context, Callback<gateway::Answer> done)
{
    deliver(context, std::move(done), gateway::Answer{message.isRequest() ? responseTo(message.body) : Value()});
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
    return recordedResponse(request);
}

json::Value Mock::recordedResponse(const json::Value &request)
{
    Value params = request["params"];
    params.set("_meta", {});
    Value response = m_responses.value({Value::array({request["method"], params})});
    // Refusing discovery makes a client of either era shake hands.
    if (!response.exists() || request["method"].is("server/discover"))
        return gateway::errorResponse(request["id"], mcp::MethodNotFound,
                                      Tr::tr("The bundle holds no answer to this request."));
    if (m_bundle.contents == Bundle::Contents::Shapes && response["result"].size() > 0)
        return onlyShapeResponse(request);
    response.set("id", request["id"]);
    warnOfMask(response["result"], request["method"].toString());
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

std::optional<qsizetype> Mock::takeCall(const json::Value &params)
{
    const auto groups = m_calls.find(params["name"].toString());
    if (groups == m_calls.end())
        return std::nullopt;
    const Value arguments = params["arguments"].exists() ? params["arguments"] : Value::object();
    QList<qsizetype> *oldest = nullptr;
    qsizetype matches = 0;
    for (CallGroup &group : *groups) {
        const auto places = group.unanswered.find(group.keyOf(arguments));
        if (places == group.unanswered.end() || places->isEmpty())
            continue;
        matches += places->size();
        if (!oldest || places->first() < oldest->first())
            oldest = &*places;
    }
    if (!oldest)
        return std::nullopt;
    return matches > 1 ? oldest->takeFirst() : oldest->first();
}

void Mock::warnOfMask(const json::Value &result, const QString &asked)
{
    if (checks::holdsMask(result))
        emit logged(Tr::tr("The answer to %1 has %2 where the real server sent a secret.").arg(asked, secrets::mask));
}

json::Value Mock::callResponse(const json::Value &request)
{
    const std::optional<qsizetype> index = takeCall(request["params"]);
    if (!index)
        return gateway::errorResponse(request["id"], mcp::InvalidParams,
                                      Tr::tr("The bundle holds no call of this tool with these arguments."));
    const store::HistoryEntry &entry = std::as_const(m_bundle.calls)[*index];
    if (entry.resultTooLarge())
        return gateway::errorResponse(request["id"], mcp::InternalError,
                                      Tr::tr("The result of this call was too large to be kept whole."));
    if (m_bundle.hasOnlyShapeOf(entry))
        return onlyShapeResponse(request);
    if (entry.result.exists()) {
        warnOfMask(entry.result, entry.call.tool);
        return resultResponse(request, entry.result);
    }
    return gateway::errorResponse(
        request["id"], entry.outcome == store::Outcome::Rejected ? mcp::InvalidParams : qint64{mcp::InternalError},
        entry.error.isEmpty() ? Tr::tr("The result of this call was not kept.") : entry.error);
}

} // namespace mcpdesk::diagnose

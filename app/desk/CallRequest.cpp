#include "app/desk/CallRequest.h"

#include "app/json/Compare.h"
#include "app/schema/Arguments.h"
#include "app/secrets/Redactor.h"
#include "app/services/Verdict.h"
#include "app/store/Server.h"

#include <QUuid>

namespace mcpdesk::desk {
namespace {

CallRequest asStored(const store::Call &call, const mcp::Tool &tool)
{
    return {.tool = tool,
            .arguments = call.arguments,
            .generatedPaths = call.generatedPaths,
            .neededSecrets = call.secretPaths};
}

QString freshId()
{
    return QUuid::createUuid().toString(QUuid::WithoutBraces);
}

} // namespace

void CallRequest::generateIds()
{
    for (const QString &field : services::generatedIdFields(tool)) {
        if (!arguments.isObject() || arguments[field].exists())
            continue;
        arguments.set(field, freshId());
        generatedPaths.append(json::Path{field});
    }
}

QList<json::Path> CallRequest::absentSecrets() const
{
    QList<json::Path> absent = neededSecrets;
    absent.removeIf([this](const json::Path &path) {
        const json::Value &value = json::find(arguments, path);
        return value.exists() && !value.isNull();
    });
    return absent;
}

CallRequest runAgain(const store::Call &call, const mcp::Tool &tool)
{
    CallRequest request = asStored(call, tool);
    for (const json::Path &path : call.generatedPaths)
        request.arguments = json::withValueAt(request.arguments, path, freshId()).value_or(request.arguments);
    request.generateIds();
    return request;
}

Result<CallRequest> retry(const store::HistoryEntry &entry, const mcp::Tool &tool)
{
    if (entry.outcome != store::Outcome::Unknown) {
        return fail(Error::Kind::Refused, Step::Input,
                    Tr::tr("Call %1 is not an unknown write; its outcome is: %2.")
                        .arg(QString::number(entry.id), store::describe(entry.outcome)),
                    Tr::tr("Run it again as a new call instead."));
    }
    CallRequest request = asStored(entry.call, tool);
    request.retryOf = entry.id;
    // It left once as it is, and must not differ now.
    request.validates = false;
    return request;
}

store::Call storable(const store::Server &server, const CallRequest &request, const secrets::Redactor &redactor)
{
    store::Call call{.server = server.label(),
                     .address = server.shownAddress(),
                     .account = server.account,
                     .tool = request.tool.name(),
                     .arguments = request.arguments,
                     .secretPaths = request.absentSecrets(),
                     .generatedPaths = request.generatedPaths};
    const auto withhold = [&call](const json::Path &path) {
        const json::Value &value = json::find(call.arguments, path);
        if (!value.exists() || value.isNull())
            return;
        const bool isMember = !path.isEmpty() && std::holds_alternative<QString>(path.last());
        call.arguments =
            json::withValueAt(call.arguments, path, isMember ? json::Value() : json::Value(nullptr)).value();
        call.secretPaths.append(path);
    };
    for (const json::Path &path : schema::secretPaths(schema::Schema(request.tool.inputSchema()), request.arguments))
        withhold(path);
    for (const json::Difference &change : json::diff(call.arguments, redactor.redact(call.arguments)))
        withhold(change.path);
    return call;
}

} // namespace mcpdesk::desk

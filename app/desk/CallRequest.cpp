#include "app/desk/CallRequest.h"

#include "app/desk/StoredCall.h"
#include "app/vendors/calls/Ids.h"

#include <QUuid>

namespace mcpdesk::desk {
namespace {

CallRequest asStored(const store::Call &call, const mcp::Tool &tool)
{
    return {.tool = tool,
            .arguments = call.arguments,
            .generatedPaths = call.generatedPaths,
            .neededSecrets = call.secretPaths,
            .origin = call.address.isEmpty() ? std::nullopt : std::optional(call.target())};
}

QString freshId()
{
    return QUuid::createUuid().toString(QUuid::WithoutBraces);
}

} // namespace

QString Confirmation::question() const
{
    const bool repeats = std::ranges::any_of(concerns, [](const Concern &concern) {
        return concern.kind == Concern::Kind::UnsettledTwin || concern.kind == Concern::Kind::UnsafeRetry;
    });
    QString question = repeats ? Tr::tr("Run %1 on %2 again?") : Tr::tr("Run %1 on %2?");
    if (caller.kind == store::Caller::Kind::Suite)
        question = Tr::tr("Let the suite run %1 on %2?");
    else if (caller.kind == store::Caller::Kind::Replay)
        question = Tr::tr("Let the replay run %1 on %2?");
    return question.arg(tool.left(200), server.left(200));
}

void CallRequest::generateIds(const mcp::Listing &catalog)
{
    for (const json::Path &path : vendors::generatedIdPaths(tool, arguments, catalog)) {
        if (!arguments.isObject() || json::find(arguments, path).exists())
            continue;
        if (const Result<json::Value> filled = json::withValueAt(arguments, path, freshId())) {
            arguments = *filled;
            generatedPaths.append(path);
        }
    }
}

void CallRequest::renewIds()
{
    for (const json::Path &path : std::as_const(generatedPaths))
        arguments = json::withValueAt(arguments, path, freshId()).value_or(arguments);
}

QList<json::Path> CallRequest::reusedIds() const
{
    QList<json::Path> reused = vendors::givenIdPaths(tool, earlierArguments);
    reused.removeIf(
        [this](const json::Path &path) { return json::find(arguments, path) != json::find(earlierArguments, path); });
    return reused;
}

bool CallRequest::isSafeToRetry() const
{
    return !generatedPaths.isEmpty() || !vendors::givenIdPaths(tool, arguments).isEmpty();
}

QList<json::Path> CallRequest::absentSecrets() const
{
    return desk::absentSecrets(arguments, neededSecrets);
}

CallRequest runAgain(const store::Call &call, const mcp::Tool &tool, const mcp::Listing &catalog)
{
    CallRequest request = asStored(call, tool);
    request.earlierArguments = call.arguments;
    request.renewIds();
    request.generateIds(catalog);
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
    if (!entry.call.secretPaths.isEmpty())
        request.retryDigest = entry.call.digest;
    // It left once as it is, and must not differ now.
    request.validates = false;
    return request;
}

} // namespace mcpdesk::desk

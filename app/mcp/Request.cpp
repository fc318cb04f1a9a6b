#include "app/mcp/Request.h"

#include "app/mcp/HttpFailure.h"

#include <QRegularExpression>

namespace mcpdesk::mcp {
namespace {

QString adviceForCode(qint64 code)
{
    switch (code) {
    case MethodNotFound:
        return Tr::tr("The server does not offer this method.");
    case InvalidParams:
        return Tr::tr("Check the name and the arguments against the server's current catalog.");
    case InternalError:
        return Tr::tr("The server may have done part of the work. Read the current state before you repeat it.");
    case HeaderMismatch:
        return Tr::tr("The tool may have changed, or a proxy drops the Mcp-* headers. Reload the catalog.");
    case CapabilityMissing:
        return Tr::tr("The server needs a capability that this client did not declare.");
    case UnsupportedVersion:
        return Tr::tr("Choose a protocol version that the server names, or let it be detected.");
    case UrlElicitationRequired:
        return Tr::tr("Finish the step in the browser, then run this again.");
    default:
        return Tr::tr("The server's own log may say more.");
    }
}

/// The SDKs also answer a result that breaks the tool's output schema with "invalid params".
bool isAboutOutput(QString message)
{
    static const QRegularExpression output("output|result|response|structured ?content");
    static const QRegularExpression input("argument|input|param");
    message = message.left(1000).toLower().remove("invalid params");
    const qsizetype outputAt = message.indexOf(output);
    return outputAt >= 0 && !message.left(outputAt).contains(input);
}

/// Whether a JSON-RPC error is evidence that the request was not acted on.
bool showsNothingRan(const Reply &reply)
{
    constexpr qint64 parseError = -32700;
    constexpr qint64 invalidRequest = -32600;
    const json::Value &stated = reply.error["data"]["outcome"];
    if (reply.workBegan || stated.is("unknown"))
        return false;
    if (stated.is("rejected") || reply.httpStatus == 429)
        return true;
    if (reply.httpStatus >= 500)
        return false;
    if (isTurnedAway(reply.httpStatus) && !answersARequest(json::parse(reply.raw).value_or(json::Value())))
        return true;
    if (reply.errorCode() == InvalidParams)
        return !isAboutOutput(reply.error["message"].toString());
    const QList<qint64> beforeAnyWork{parseError,        invalidRequest,     MethodNotFound,        HeaderMismatch,
                                      CapabilityMissing, UnsupportedVersion, UrlElicitationRequired};
    return beforeAnyWork.contains(reply.errorCode().value_or(0));
}

} // namespace

Result<Reply> Reply::successful(Step step) const
{
    if (!error.exists())
        return *this;
    constexpr qsizetype longestQuote = 2000;
    QString said = json::plainText(error["message"].exists() ? error["message"] : error);
    if (error["data"].exists())
        said += u' ' + json::plainText(error["data"]);
    const QString status = httpStatus >= 400 ? QString(" (HTTP %1)").arg(httpStatus) : QString();
    return fail({.kind = Error::Kind::Protocol,
                 .step = step,
                 .cause = Tr::tr("The server answered with error %1%2: \"%3\".")
                              .arg(json::plainText(error["code"]), status, said.left(longestQuote)),
                 .advice = adviceForCode(errorCode().value_or(0)),
                 .exchange = exchange,
                 .httpStatus = httpStatus,
                 .mayHaveRun = !showsNothingRan(*this)});
}

Error connectionClosed()
{
    return {.kind = Error::Kind::Cancelled,
            .step = Step::Call,
            .cause = Tr::tr("The connection was closed."),
            .advice = Tr::tr("Connect again."),
            .remedy = Error::Remedy::Retry};
}

bool isReadMethod(const QString &method)
{
    static const QStringList reads{"ping",           "server/discover",
                                   "resources/read", "prompts/get",
                                   "tasks/get",      "completion/complete",
                                   "tasks/result",   "tools/list",
                                   "resources/list", "resources/templates/list",
                                   "prompts/list",   "tasks/list",
                                   "events/list",    "skills/list",
                                   "skills/get"};
    return reads.contains(method);
}

} // namespace mcpdesk::mcp

#include "app/mcp/SessionLoss.h"

#include "app/mcp/HttpFailure.h"
#include "app/mcp/Protocol.h"

#include <QRegularExpression>

namespace mcpdesk::mcp {

SessionLoss sessionLossIn(const net::Response &refusal)
{
    constexpr qsizetype longestRefusal = 4096;
    constexpr qint64 resourceNotFound = -32002;
    static const QRegularExpression saysLost(
        R"(\b(invalid|unknown|expired|stale|no valid|no such|no active)( or \w+)? (mcp[ -])?session\b|)"
        R"(\bsession\b.{0,60}(not found|expired|invalid|unknown|terminated|not exist|no longer)|server not initialized)",
        QRegularExpression::CaseInsensitiveOption);
    // The words of the official SDKs and their examples, which no tool would choose.
    static const QRegularExpression ofTransport("no valid session id|server not initialized|mcp-session-id",
                                                QRegularExpression::CaseInsensitiveOption);
    if (!QList{400, 401, 404, 409, 410, 422}.contains(refusal.status))
        return SessionLoss::None;
    const QByteArray start = refusal.body.left(longestRefusal);
    const QString words = QString::fromUtf8(start);
    const json::Value message = json::parse(start).value_or(json::Value());
    const qint64 code = message["error"]["code"].toInteger().value_or(0);
    const bool wasRead = answersARequest(message);
    const bool saysSo = words.contains(saysLost);
    if (!saysSo && (refusal.status != 404 ||
                    (wasRead && (code == MethodNotFound || code == InvalidParams || code == resourceNotFound))))
        return SessionLoss::None;
    const bool certain = words.contains(ofTransport) ||
                         (!wasRead && (refusal.status == 401 || refusal.status == 404 || message["jsonrpc"].exists()));
    return certain ? SessionLoss::Certain : SessionLoss::Suspected;
}

Error lostSession(const net::Response &refusal, Step step)
{
    return {.kind = Error::Kind::Transport,
            .step = step,
            .cause = Tr::tr("The session was lost. %1").arg(httpFailure(refusal, step).cause),
            .advice = Tr::tr("If that happens at once, a load balancer may not keep the session on one node."),
            .remedy = Error::Remedy::Retry,
            .exchange = refusal.exchange,
            .httpStatus = refusal.status};
}

bool isLostSession(const Error &error)
{
    // No other broken connection has a status.
    return error.kind == Error::Kind::Transport && error.httpStatus != 0 && !error.mayHaveRun;
}

} // namespace mcpdesk::mcp

#include "app/desk/Outcome.h"

namespace mcpdesk::desk {
namespace {

using store::Outcome;

Ending unknownEnding(Error error, vendors::Verdict verdict = {})
{
    error.advice = Tr::tr("The write may or may not have run. Read the current state first, then retry it or mark it "
                          "settled in the history.");
    error.remedy = Error::Remedy::None;
    error.mayHaveRun = true;
    return {Outcome::Unknown, verdict, error};
}

Ending endingOfResult(const mcp::Reply &reply, bool isWrite)
{
    using Kind = vendors::Verdict::Kind;
    const vendors::Verdict verdict = vendors::readVerdict(reply.result);
    if (verdict.kind == Kind::Unsure && isWrite) {
        return unknownEnding({.kind = Error::Kind::Protocol,
                              .step = Step::Call,
                              .cause = Tr::tr("The server is not sure what became of the call."),
                              .exchange = reply.exchange},
                             verdict);
    }
    if (verdict.kind == Kind::Done)
        return {Outcome::Ok, verdict};
    return {verdict.kind == Kind::Rejected ? Outcome::Rejected : Outcome::ToolError, verdict};
}

} // namespace

Ending classify(const Result<mcp::Reply> &answer, bool left, bool isWrite)
{
    const Result<mcp::Reply> result = answer.and_then([](const mcp::Reply &it) { return it.successful(Step::Call); });
    if (result)
        return endingOfResult(*result, isWrite);
    Error error = result.error();
    const bool mayHaveRun = left && error.mayHaveRun;
    if (mayHaveRun && isWrite)
        return unknownEnding(error);
    error.mayHaveRun = false;
    if (mayHaveRun)
        return {.outcome = Outcome::Failed, .error = error};
    const bool wasAnswered = left && (answer || error.httpStatus != 0);
    return {.outcome = wasAnswered ? Outcome::Rejected : Outcome::NotSent, .error = error};
}

} // namespace mcpdesk::desk

#include "app/support/bundle/Replay.h"

#include "app/mcp/ResultData.h"
#include "app/support/Text.h"

namespace mcpdesk::support {

Result<Suite> suiteFromBundle(const Bundle &bundle, const QString &name)
{
    if (!bundle.hasPayloads) {
        return fail(Error::Kind::Usage, Step::Input,
                    Tr::tr("The bundle's payloads were stripped, so its calls have no arguments."),
                    Tr::tr("Ask for one with payloads."));
    }
    return suiteFromCalls(name, bundle.calls);
}

SuiteOptions replayOptions(desk::Confirm confirm)
{
    return {.confirm = std::move(confirm), .confirmsEveryWrite = true, .validates = false};
}

ReplayedCall compareReplay(const store::HistoryEntry &recorded, const StepReport &replayed)
{
    using enum ReplayedCall::Verdict;
    ReplayedCall call{.recorded = recorded, .replayed = replayed};
    if (replayed.status == StepReport::Status::Skipped || replayed.status == StepReport::Status::Unconfirmed)
        return call;
    // The two sides may be of different eras, which wrap one result differently.
    const auto comparable = [](json::Value result) {
        result.set("_meta", {});
        result.set("resultType", {});
        return mcp::withTextParsed(result);
    };
    if (recorded.result.exists() && replayed.result.exists())
        call.differences = json::diff(comparable(recorded.result), comparable(replayed.result));
    const bool worked = recorded.outcome == store::Outcome::Ok;
    if (replayed.outcome != store::Outcome::Ok)
        call.verdict = worked ? Broken : Reproduced;
    else
        call.verdict = !worked ? Fixed : call.differences.empty() ? Same : Differs;
    return call;
}

QString describe(ReplayedCall::Verdict verdict)
{
    return QStringList{Tr::tr("same"),      Tr::tr("differs"),   Tr::tr("fails again"),
                       Tr::tr("works now"), Tr::tr("fails now"), Tr::tr("not run")}
        .at(static_cast<int>(verdict));
}

json::Value toJson(const ReplayedCall &call)
{
    const auto difference = [](const json::Difference &it) {
        return json::Value::object(
            {{"path", json::toString(it.path)}, {"recorded", it.before}, {"replayed", it.after}});
    };
    const QStringList verdicts{"same", "differs", "reproduced", "fixed", "broken", "not-run"};
    return json::Value::object({{"tool", call.recorded.call.tool},
                                {"verdict", verdicts.at(static_cast<int>(call.verdict))},
                                {"recorded", store::keyword(call.recorded.outcome)},
                                {"replayed", store::keyword(call.replayed.outcome)},
                                {"messages", call.replayed.messages},
                                {"differences", jsonArray(call.differences, difference)}});
}

} // namespace mcpdesk::support

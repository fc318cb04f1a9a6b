#include "app/diagnose/bundle/Replay.h"

#include "app/checks/suite/Masks.h"
#include "app/mcp/ResultData.h"
#include "app/reports/Text.h"

namespace mcpdesk::diagnose {

namespace {

/// Empty if the bundle holds the call's result.
QString whyNoResult(const Bundle &bundle, const store::HistoryEntry &recorded)
{
    if (recorded.resultTooLarge())
        return Tr::tr("The recorded result was too large to be kept whole.");
    if (bundle.hasOnlyShapeOf(recorded))
        return Tr::tr("The bundle holds only the shape of the result.");
    return recorded.result.exists() ? QString() : Tr::tr("The bundle holds no result.");
}

/// Two eras of the protocol wrap one result differently.
json::Value comparablePart(json::Value result)
{
    result.set("_meta", {});
    result.set("resultType", {});
    return mcp::withTextParsed(result);
}

/// A masked value is neither the same as another nor different from it.
void compareResults(ReplayedCall &call)
{
    const json::Value before = comparablePart(call.recorded.result);
    const json::Value after = comparablePart(call.replayed.result);
    call.differences = json::diff(before, after);
    std::erase_if(call.differences, [](const json::Difference &it) {
        const bool changed = it.before.exists() && it.after.exists();
        return checks::holdsMask(json::toString(it.path)) ||
               (changed && (checks::holdsMask(it.before) || checks::holdsMask(it.after)));
    });
    if (call.differences.empty() && (checks::holdsMask(before) || checks::holdsMask(after)))
        call.whyNotCompared = Tr::tr("Part of the result is masked, and nothing else differs.");
}

ReplayedCall::Verdict verdictOf(const ReplayedCall &call)
{
    using enum ReplayedCall::Verdict;
    const bool worked = call.recorded.outcome == store::Outcome::Ok;
    if (call.replayed.outcome != store::Outcome::Ok)
        return worked ? Broken : Reproduced;
    if (!worked)
        return Fixed;
    if (!call.whyNotCompared.isEmpty())
        return NotCompared;
    return call.differences.empty() ? Same : Differs;
}

} // namespace

Result<checks::Suite> suiteFromBundle(const Bundle &bundle, const QString &name)
{
    if (bundle.contents == Bundle::Contents::NoPayloads) {
        return fail(Error::Kind::Usage, Step::Input,
                    Tr::tr("The bundle's payloads were stripped, so its calls have no arguments."),
                    Tr::tr("Ask for one with payloads."));
    }
    return checks::suiteFromCalls(name, bundle.calls);
}

checks::SuiteOptions replayOptions(desk::Confirm confirm)
{
    return {.confirm = std::move(confirm), .confirmsEveryWrite = true, .validates = false};
}

ReplayedCall compareReplay(const Bundle &bundle, qsizetype index, const checks::StepReport &replayed)
{
    ReplayedCall call{.recorded = bundle.calls.at(index), .replayed = replayed};
    if (replayed.status == checks::StepReport::Status::Skipped ||
        replayed.status == checks::StepReport::Status::Unconfirmed)
        return call;
    call.whyNotCompared = whyNoResult(bundle, call.recorded);
    if (call.whyNotCompared.isEmpty() && replayed.result.exists())
        compareResults(call);
    call.verdict = verdictOf(call);
    if (call.verdict != ReplayedCall::Verdict::NotCompared)
        call.whyNotCompared.clear();
    return call;
}

QString describe(ReplayedCall::Verdict verdict)
{
    return QStringList{Tr::tr("same"),      Tr::tr("differs"), Tr::tr("fails again"), Tr::tr("works now"),
                       Tr::tr("fails now"), Tr::tr("not run"), Tr::tr("not compared")}
        .at(static_cast<int>(verdict));
}

json::Value toJson(const ReplayedCall &call)
{
    const auto difference = [](const json::Difference &it) {
        return json::Value::object(
            {{"path", json::toString(it.path)}, {"recorded", it.before}, {"replayed", it.after}});
    };
    const QStringList verdicts{"same", "differs", "reproduced", "fixed", "broken", "not-run", "not-compared"};
    return json::Value::object({{"tool", call.recorded.call.tool},
                                {"verdict", verdicts.at(static_cast<int>(call.verdict))},
                                {"recorded", store::keyword(call.recorded.outcome)},
                                {"replayed", store::keyword(call.replayed.outcome)},
                                {"messages", call.replayed.messages},
                                {"whyNotCompared", reports::unlessEmpty(call.whyNotCompared)},
                                {"differences", reports::jsonArray(call.differences, difference)}});
}

} // namespace mcpdesk::diagnose

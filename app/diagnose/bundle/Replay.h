#pragma once

#include "app/checks/suite/SuiteRun.h"
#include "app/diagnose/bundle/Bundle.h"
#include "app/json/Compare.h"

/// A replay is a run of the suite that a bundle's calls make, set beside what was recorded.
namespace mcpdesk::diagnose {

struct ReplayedCall {
    enum class Verdict {
        Same,
        Differs,    ///< It succeeds as it did, with another result.
        Reproduced, ///< It failed, and fails again.
        Fixed,
        Broken, ///< It succeeded, and now fails.
        NotRun,
        NotCompared, ///< It succeeds as it did, but the two results cannot be told to be the same.
    };

    Verdict verdict = Verdict::NotRun;
    store::HistoryEntry recorded;
    checks::StepReport replayed;
    std::vector<json::Difference> differences;
    QString whyNotCompared;

    bool fails() const { return verdict == Verdict::Reproduced || verdict == Verdict::Broken; }
    bool isOmittedWrite() const { return verdict == Verdict::NotRun && recorded.effect != store::Effect::Read; }
};

/// A step for each call, in order. Refuses a bundle whose payloads were stripped.
Result<checks::Suite> suiteFromBundle(const Bundle &bundle, const QString &name);
/// Sends the arguments as they were, and asks before each write.
checks::SuiteOptions replayOptions(desk::Confirm confirm);
/// `index` is the call's place in the bundle.
ReplayedCall compareReplay(const Bundle &bundle, qsizetype index, const checks::StepReport &replayed);

/// As a user reads it.
QString describe(ReplayedCall::Verdict verdict);
json::Value toJson(const ReplayedCall &call);

} // namespace mcpdesk::diagnose

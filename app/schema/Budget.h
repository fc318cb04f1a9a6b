#pragma once

#include <QtGlobal>

namespace mcpdesk::schema {

/// The work that one task may do. A short schema can multiply out into any amount, so whatever asks about many
/// variants or fields passes one budget to them all. Past it, rules go unchecked and unions stay undivided.
/// The members are mutable so that a fresh budget can be a default argument.
struct Budget {
    /// A step applies one small schema to one small value. A value brings further steps, by its size.
    static constexpr qint64 baseSteps = 200'000;
    static constexpr qint64 stepsPerValue = 500;
    static constexpr qint64 stepsPerTextByte = 1;
    /// Branches of unions that become variants.
    static constexpr qsizetype maxBranches = 20'000;

    mutable qint64 steps = baseSteps;
    mutable bool hasStepsForValue = false;
    mutable qsizetype branches = maxBranches;
};

} // namespace mcpdesk::schema

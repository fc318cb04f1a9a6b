#pragma once

#include "app/mcp/Request.h"
#include "app/store/History.h"
#include "app/vendors/Verdict.h"

namespace mcpdesk::desk {

/// What an answer, or the lack of one, shows of a call.
struct Ending {
    store::Outcome outcome = store::Outcome::NotSent;
    vendors::Verdict verdict;
    /// Set unless there is a result that leaves no doubt. Its `mayHaveRun` is set for an unknown write alone.
    std::optional<Error> error;
};

/// The one classifier, for every caller. `left` tells whether the call was handed to the transport. A write is
/// rejected or unsent only on evidence of that; after any other failure it is unknown.
Ending classify(const Result<mcp::Reply> &answer, bool left, bool isWrite);

} // namespace mcpdesk::desk

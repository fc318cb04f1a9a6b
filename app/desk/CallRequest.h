#pragma once

#include "app/mcp/Catalog.h"
#include "app/store/History.h"

namespace mcpdesk::desk {

/// A reason to ask a person before a write leaves.
struct Concern {
    enum class Kind {
        Destructive,
        UnsettledTwin, ///< The same write was sent before, and its outcome is still unknown.
        Service,       ///< A consequence that the service's conventions tell of.
    };

    Kind kind = Kind::Destructive;
    QString text;           ///< One or two sentences.
    store::CallId twin = 0; ///< The earlier write.
};

struct Confirmation {
    QList<Concern> concerns;
    QString tool;
    json::Value arguments; ///< With secret fields masked.
};

/// Asks a person, and calls `answer` once, at any time.
using Confirm = std::function<void(const Confirmation &, std::function<void(bool yes)> answer)>;

struct CallRequest {
    mcp::Tool tool;
    json::Value arguments = json::Value::object();
    QList<json::Path> generatedPaths; ///< The ids that we made up.
    QList<json::Path> neededSecrets;  ///< Fields that history did not keep; the call is refused while one is absent.
    store::CallId retryOf = 0;
    bool validates = true;
    /// Without one, a call that needs a yes is refused.
    Confirm confirm;
    /// The other members of `params` in a raw request.
    json::Value otherParams;
    /// Those of the saved or past call that this one runs again.
    json::Value earlierArguments;
    /// That of the call which this one retries, if its secrets have to be entered again.
    QString retryDigest;

    /// Gives each id field of the tool a fresh UUID, unless the user has set it. `catalog` shows those of a tool that
    /// this one calls in turn.
    void generateIds(const mcp::Listing &catalog = {});
    /// Replaces each generated id with a fresh one.
    void renewIds();
    /// The ids that the user typed into the earlier call, and that are sent again.
    QList<json::Path> reusedIds() const;
    /// Those of neededSecrets that the arguments still lack, or that still hold the mask.
    QList<json::Path> absentSecrets() const;
};

/// A saved or past call as a new intention: its generated ids are fresh.
CallRequest runAgain(const store::Call &call, const mcp::Tool &tool, const mcp::Listing &catalog = {});
/// The very same write once more, with the same ids. Refuses an entry whose outcome is not unknown.
Result<CallRequest> retry(const store::HistoryEntry &entry, const mcp::Tool &tool);

} // namespace mcpdesk::desk

#pragma once

#include "app/mcp/Catalog.h"
#include "app/mcp/Request.h"
#include "app/store/History.h"
#include "app/store/Server.h"

namespace mcpdesk::desk {

/// A reason to ask a person before a call leaves.
struct Concern {
    enum class Kind {
        Destructive,
        Write,         ///< Every write asks first, by the server's caution or the caller's.
        UnsafeRetry,   ///< The retry has no id by which the server could know it for a repeat.
        OtherSettings, ///< A stored call would not go out as it did.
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
    QString server;
    store::Caller caller;

    /// Names the tool, the server and the caller.
    QString question() const;
};

/// Asks a person, and calls `answer` once, at any time.
using Confirm = std::function<void(const Confirmation &, std::function<void(bool yes)> answer)>;

/// Sends a call in its caller's own bytes. `onInFlight` is as in mcp::Request.
using Forward = std::function<void(std::function<void(bool)> onInFlight, QObject *context, Callback<mcp::Reply> done)>;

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
    store::Caller caller;
    /// Where the stored call went that this one repeats. The gate asks if it would now go out otherwise.
    std::optional<store::Target> origin;
    /// The names of the settings that the user has changed for this very run.
    QStringList chosenSettings;
    /// Holds where the server's own caution is lower.
    store::Server::Caution leastCaution = store::Server::Caution::None;
    /// Set for a call that only passes through: it is not checked, and the session is not opened for it.
    Forward forward;
    /// Takes the server's questions about this call. Without one, they go to the session's handler.
    mcp::QuestionHandler onQuestion;

    /// Gives each id field of the tool a fresh UUID, unless the user has set it. `catalog` shows those of a tool that
    /// this one calls in turn.
    void generateIds(const mcp::Listing &catalog = {});
    /// Replaces each generated id with a fresh one.
    void renewIds();
    /// The ids that the user typed into the earlier call, and that are sent again.
    QList<json::Path> reusedIds() const;
    /// Whether it has an id by which the server knows a repeat, and runs it only once.
    bool isSafeToRetry() const;
    /// Those of neededSecrets that the arguments still lack, or that still hold the mask.
    QList<json::Path> absentSecrets() const;
};

/// A saved or past call as a new intention: its generated ids are fresh.
CallRequest runAgain(const store::Call &call, const mcp::Tool &tool, const mcp::Listing &catalog = {});
/// The very same write once more, with the same ids, to the same server. Refuses an entry whose outcome is not unknown.
Result<CallRequest> retry(const store::HistoryEntry &entry, const mcp::Tool &tool);

} // namespace mcpdesk::desk

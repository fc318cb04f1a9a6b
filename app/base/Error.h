#pragma once

#include <QCoreApplication>
#include <QString>
#include <functional>
#include <tl/expected.hpp>

namespace mcpdesk {

/// Every sentence shown to a user goes through Tr::tr, so that one context holds all translations.
struct Tr {
    Q_DECLARE_TR_FUNCTIONS(McpDesk)
};

/// Names one recorded exchange with a server, across processes; 0 is none.
using ExchangeId = qint64;

/// Where in the job a failure happened.
enum class Step {
    Input,
    Storage,
    Keychain,
    Launch,
    Dns,
    Connect,
    Tls,
    Challenge,
    ResourceMetadata,
    ServerMetadata,
    Registration,
    Authorization,
    Token,
    Refresh,
    Revocation,
    Account,
    Handshake,
    Catalog,
    Call,
};

/// The step as a user reads it, such as "Registering the client".
QString describe(Step step);

struct Error {
    enum class Kind {
        Usage,     ///< The command or a setting is wrong.
        Refused,   ///< Nothing was sent: an invalid value, no confirmation, or no way to record the call.
        SignIn,    ///< Sign-in is needed, or was refused.
        Transport, ///< The server could not be reached, or the connection broke.
        Timeout,
        Protocol, ///< The server answered with an error, or with something unreadable.
        Cancelled,
    };

    /// The action that a window can offer as a button.
    enum class Remedy { None, Retry, SignIn, MoreScope, RegisterAgain, EditServer };

    /// Names the failures that some caller treats apart, so that none has to search `cause`, which is translated.
    enum class Reason { Other, NoSuchTool, NoSignInOffered, TemporarilyUnavailable };

    Kind kind = Kind::Usage;
    Step step = Step::Input;
    QString cause;  ///< One or two full sentences; holds no secret.
    QString advice; ///< What to do next.
    Remedy remedy = Remedy::None;
    ExchangeId exchange = 0;
    int httpStatus = 0; ///< Of the reply that showed it, if there was one.
    /// The request may have been acted on, so a write's outcome is unknown.
    bool mayHaveRun = false;
    Reason reason = Reason::Other;

    /// Step, cause and advice as one line.
    QString toString() const;
};

template <class T = void> using Result = tl::expected<T, Error>;

/// Asynchronous functions take `QObject *context, Callback<T> done`. They call `done` once, later, from the
/// event loop, and only while `context` lives. Destroying `context` cancels the work.
template <class T = void> using Callback = std::function<void(Result<T>)>;

inline tl::unexpected<Error> fail(Error error)
{
    return tl::unexpected<Error>(std::move(error));
}

inline tl::unexpected<Error> fail(Error::Kind kind, Step step, QString cause, QString advice = {})
{
    return fail({.kind = kind, .step = step, .cause = std::move(cause), .advice = std::move(advice)});
}

} // namespace mcpdesk

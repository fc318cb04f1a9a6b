#pragma once

#include "app/base/Error.h"

#include <QList>

namespace mcpdesk::net {

/// The ways in which real servers depart from the specifications, and that MCP Desk gets through. The client, the
/// doctor and docs/compatibility.md all take them from here.
enum class Fault {
    // Signing in
    ChallengeRenamed,
    NoResourceMetadata,
    MetadataMisplaced,
    MetadataMissing,
    IssuerSlash,
    IssuerTemplate,
    IssuerMismatch,
    PkceUnlisted,
    GateScopeOnly,
    ScopeClosed,
    LoopbackIpRefused,
    RegistrationMemberRefused,
    ClientAuthRefused,
    TokenNotJson,
    ScopeList,
    RefreshScopeRefused,
    RevocationWantsSecret,
    DeadTokenRefused,

    // Connecting
    SessionLostAs400,
    SessionChanged,
    StickyCookie,
    DiscoverRefused,
    DiscoverIgnored,
    DiscoverFatal,
    VersionRefused,
    GreetingRefused,
    VersionUnknown,
    WrongContentType,
    EventUnfinished,
    AnswerElsewhere,
    EndpointWrong,
    LengthFraming,
    NotUtf8,
    IdAsText,
    EmptyCursor,
    ListNull,
};

/// What is known of one kind of fault.
struct FaultEntry {
    Fault fault;
    const char *id; ///< A stable name, which is also that of the doctor's finding.
    QString what;   ///< What such a server does.
    QString remedy; ///< What MCP Desk does about it.
    QString rule;   ///< What is required, and by which document.
    QString fix;    ///< What the server's operator should change.
};

/// In the order of the enum.
const QList<FaultEntry> &toleratedFaults();

/// A fault that one server has shown.
struct SeenFault {
    Fault fault{};
    QString detail; ///< A sentence with this server's particulars; it may be empty.
    ExchangeId exchange = 0;

    const FaultEntry &entry() const;
    /// What the server did.
    QString cause() const;
    /// The cause, and what MCP Desk did about it.
    QString toString() const;
};

} // namespace mcpdesk::net

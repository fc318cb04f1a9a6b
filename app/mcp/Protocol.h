#pragma once

#include "app/json/Value.h"

#include <QDateTime>

/// The vocabulary of MCP that all parts of the client share.
namespace mcpdesk::mcp {

/// The stateless revision. Those before it open with `initialize`, and are called legacy here.
constexpr QLatin1String modernVersion("2026-07-28");
/// Every revision that we speak, newest first.
const QStringList &knownVersions();
/// Least severe first.
const QStringList &logLevels();

/// `name` under the prefix that the specification reserves in `_meta`.
QString metaKey(const char *name);

enum ErrorCode : qint64 {
    UserRefused = -1,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    InternalError = -32603,
    HeaderMismatch = -32020,
    CapabilityMissing = -32021,
    UnsupportedVersion = -32022,
    UrlElicitationRequired = -32042,
};

/// How we introduce ourselves. Presets of other assistants replace the parts that they name.
struct Identity {
    json::Value info;         ///< Missing is our own name and version.
    json::Value capabilities; ///< Missing is all that we can do.
};

/// What the handshake found.
struct ServerInfo {
    enum class Carrier { StreamableHttp, Sse, Stdio };

    QString protocolVersion;
    Carrier carrier = Carrier::StreamableHttp;
    QString name; ///< The title where there is one.
    QString version;
    QString instructions;
    json::Value capabilities;
    json::Value handshake; ///< The result of `initialize` or `server/discover`, as sent.

    bool isModern() const { return protocolVersion == modernVersion; }
    bool offers(const char *capability) const { return capabilities[capability].isObject(); }
};

struct Progress {
    std::optional<double> done; ///< Unset for a task, which reports only a message.
    std::optional<double> total;
    QString message;
};

/// A line for the Server log.
struct LogEntry {
    enum class Source {
        Notification, ///< notifications/message
        Stderr,
        Stdout, ///< Text of a stdio server that is no message.
        Client, ///< Our own remark, such as a session started again.
    };

    Source source = Source::Client;
    QString level = "info"; ///< One of logLevels().
    QString text;
    QString logger;
    QDateTime time = QDateTime::currentDateTimeUtc();
};

} // namespace mcpdesk::mcp

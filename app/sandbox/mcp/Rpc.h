#pragma once

#include "app/sandbox/oauth/Grants.h"

namespace mcpdesk::sandbox {

inline const QString modernVersion = QStringLiteral("2026-07-28");

/// Thrown to answer a request with a JSON-RPC error.
struct RpcError : std::exception {
    enum Code {
        Parse = -32700,
        InvalidRequest = -32600,
        UnknownMethod = -32601,
        InvalidParams = -32602,
        Transport = -32000,
        UnknownResource = -32002,
        CallbackFailed = -32015,
        HeaderMismatch = -32020,
        UnsupportedVersion = -32022,
    };

    RpcError(Code errorCode, QString text, Value details = {})
        : code(errorCode), message(std::move(text)), data(std::move(details))
    {
    }
    Response toResponse(const Value &id, int status) const;

    Code code;
    QString message;
    Value data;
};

struct Call {
    const Value &params;
    const Grant &grant;
    bool modern = false;
    /// A method may add headers, or drop it; its status and body are set afterwards.
    Response &response;
};

/// MCP over Streamable HTTP with JSON replies, in both protocol eras.
struct RpcServer {
    using Method = std::function<Value(const Call &)>;

    Response answer(const Request &request, const Grant &grant) const;
    /// The result of `initialize`.
    Value greeting(const Call &call, const Value &capabilities) const;

    Value info;
    /// The member of an unsupported-version error's data that lists the versions.
    QString versionsField;
    /// For the era of `initialize`, where `ping` is built in.
    QHash<QString, Method> legacy;
    QHash<QString, Method> modern;
};

} // namespace mcpdesk::sandbox

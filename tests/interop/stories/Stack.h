#pragma once

#include "app/json/Value.h"
#include "tests/harness/ServerProcess.h"

namespace mcpdesk::test {

/// One of the real stacks of tests/interop/stacks, running, and seen from the server's side.
class Stack {
public:
    /// Gives a data-driven test the column `name`, and a row for each stack.
    static void addRows();

    explicit Stack(const QString &name, const QStringList &environment = {});

    QString url(const QString &path = "/mcp") const { return m_server.url(path).toString(); }

    /// Does one of the things that the stack offers under /_stack/, such as "expire" or "revoke".
    void control(const QString &action) const;

    /// What the server has granted so far, as in "1 registered, 1 signed in, 0 refreshed".
    QString granted() const;
    /// Only the nodes behind HAProxy note their sessions.
    qsizetype sessionsOpened() const;
    /// What the server answered to its latest registration.
    json::Value client() const;
    /// The newest access token that the server gave out.
    QString accessToken() const;
    /// Shows the server every token that it gave out, and names the kinds that it honours: "access", "refresh".
    /// That spends the refresh tokens, so it comes last in a test.
    QStringList honouredTokens() const;
    /// What honouredTokens() may be right after a revocation. An access token that is checked by its signature
    /// outlives that.
    QStringList outlivingRevocation() const;

    /// Sends a JSON-RPC message to the MCP endpoint, apart from MCP Desk, and yields the response with its headers.
    QString post(const QString &message, const QStringList &headers) const;

private:
    QList<json::Value> issued() const;
    bool honoursAccess(const json::Value &issue) const;

    QString m_name;
    ServerProcess m_server;
};

constexpr auto initializeMessage =
    R"({"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},)"
    R"("clientInfo":{"name":"interop","version":"1"}}})";

} // namespace mcpdesk::test

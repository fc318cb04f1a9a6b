#pragma once

#include "app/auth/Grant.h"
#include "app/mcp/Catalog.h"

namespace mcpdesk::services {

enum class Service { Other, Paperclip, Deputise };

/// From what a server advertises: its handshake, the scopes that it granted, or its canonical path, which is all that
/// a Paperclip instance shows while its MCP setting is off. Any of the three may be empty.
Service recognise(const QUrl &url, const mcp::ServerInfo &info = {}, const QStringList &scopes = {});
/// Whether the tool is one of Paperclip's, in any revision of its catalog.
bool isPaperclipTool(const mcp::Tool &tool);

/// A call that only looks.
struct ToolRead {
    QString tool;
    json::Value arguments = json::Value::object();

    bool operator==(const ToolRead &) const = default;
};

/// The call that tells whom a connection acts for, where the service has one.
std::optional<ToolRead> identityRead(Service service);
auth::Identity readIdentity(const json::Value &content);
/// The field of a schema that takes the connection's organization; empty if it has none.
QString organizationField(Service service, const json::Value &schema);

/// `error` with the cause and advice that the service's contract gives it.
Error explained(Service service, Error error);

/// The service's own page for managing connections, else its home page.
QUrl managementPage(Service service, const QUrl &url);
/// What ending a grant leaves as it is; empty where nothing is known.
QString revocationCaveat(Service service);

} // namespace mcpdesk::services

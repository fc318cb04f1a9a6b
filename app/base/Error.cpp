#include "app/base/Error.h"

namespace mcpdesk {

QString describe(Step step)
{
    switch (step) {
    case Step::Input:
        return Tr::tr("Reading the input");
    case Step::Storage:
        return Tr::tr("Using saved data");
    case Step::Keychain:
        return Tr::tr("Using the keychain");
    case Step::Launch:
        return Tr::tr("Running the server");
    case Step::Dns:
        return Tr::tr("Looking up the host");
    case Step::Connect:
        return Tr::tr("Connecting");
    case Step::Tls:
        return Tr::tr("Securing the connection");
    case Step::Challenge:
        return Tr::tr("Checking access");
    case Step::ResourceMetadata:
        return Tr::tr("Reading the resource metadata");
    case Step::ServerMetadata:
        return Tr::tr("Reading the authorization server's metadata");
    case Step::Registration:
        return Tr::tr("Registering the client");
    case Step::Authorization:
        return Tr::tr("Signing in");
    case Step::Token:
        return Tr::tr("Getting a token");
    case Step::Refresh:
        return Tr::tr("Refreshing the token");
    case Step::Revocation:
        return Tr::tr("Revoking access");
    case Step::Account:
        return Tr::tr("Using the account");
    case Step::Handshake:
        return Tr::tr("Opening the MCP session");
    case Step::Catalog:
        return Tr::tr("Listing the catalog");
    case Step::Call:
        return Tr::tr("Calling the server");
    }
    Q_UNREACHABLE();
}

QString Error::toString() const
{
    return QString("%1: %2 %3").arg(describe(step), cause, advice).trimmed();
}

} // namespace mcpdesk

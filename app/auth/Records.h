#pragma once

#include "app/auth/Tokens.h"

namespace mcpdesk::auth {

struct Credentials {
    Binding binding;
    Tokens tokens;
};

/// The secret half of a grant, kept as one keychain entry so that it changes whole.
struct Record {
    Credentials current;
    /// Earlier sign-ins that could not be revoked without risk to this one, or at all; they end with it.
    QList<Credentials> replaced;
    /// How to reach the server once it is no longer saved.
    store::Server server;
};

json::Value toJson(const Grant &grant);
Grant grantFrom(const json::Value &value);
json::Value toJson(const Client &client);
Client clientFrom(const json::Value &value);
json::Value toJson(const Record &record);
Record recordFrom(const json::Value &value);

} // namespace mcpdesk::auth

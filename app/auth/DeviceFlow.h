#pragma once

#include "app/auth/Prompt.h"
#include "app/auth/Tokens.h"

namespace mcpdesk::auth {

/// A pending device sign-in (RFC 8628).
struct DeviceCode {
    QString code;
    Prompt prompt;
    std::chrono::seconds interval{5};
};

void requestDeviceCode(GuardedHttp &http, Binding &binding, const ServerMetadata &server, const QStringList &scopes,
                       QObject *context, Answered<DeviceCode> done);
/// Polls until the user has decided, or the code has expired.
void awaitDeviceTokens(GuardedHttp &http, const Binding &binding, DeviceCode device, QObject *context,
                       Answered<Tokens> done);

} // namespace mcpdesk::auth

#pragma once

#include "app/auth/GrantStore.h"

#include <memory>

namespace mcpdesk::auth {

/// Replaces the access token `stale`, or any: takes one that another process has stored, or refreshes. One runs
/// at a time across processes, stores before it answers, and goes on if `context` dies. A failure with
/// Remedy::SignIn means that only a new sign-in helps.
void renew(GrantStore &grantStore, std::shared_ptr<GuardedHttp> http, const QString &grantId,
           const std::optional<QByteArray> &stale, QObject *context, Callback<Credentials> done);

} // namespace mcpdesk::auth

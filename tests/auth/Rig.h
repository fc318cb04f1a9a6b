#pragma once

#include "app/auth/Authenticator.h"
#include "app/auth/Grants.h"
#include "app/net/Traffic.h"
#include "app/secrets/Redactor.h"
#include "app/secrets/SecretStore.h"
#include "tests/harness/Test.h"

namespace mcpdesk::test {

/// What one process holds for one server. Two with the same folder share a keychain and locks, as processes do.
/// Its browser is curl.
struct Rig {
    Rig(const QString &folder, const store::Server &server);

    /// Sends a `tools/list`.
    Result<net::Response> call();
    static net::Request listTools(const QUrl &url);
    Result<auth::Grant> signIn(const auth::SignInOptions &options = {});
    Result<auth::Grant> refresh();
    Result<auth::Revocation> signOut();
    /// A GET with no credentials.
    Result<net::Response> visit(const QUrl &page);

    QUrl url;
    secrets::Redactor redactor;
    secrets::SecretStore secrets;
    net::TrafficLog traffic{redactor};
    auth::Grants grants;
    auth::Authenticator authenticator;
    QList<QUrl> pages;  ///< All that the browser was sent to.
    QStringList faults; ///< The ids of those that were tolerated.
};

} // namespace mcpdesk::test

/// Checks that a Result is an error that says so.
#define VERIFY_FAILS(result, words)                                                                                    \
    do {                                                                                                               \
        const auto &failed = (result);                                                                                 \
        QVERIFY(!failed);                                                                                              \
        VERIFY_CONTAINS(failed.error().toString(), words);                                                             \
    } while (false)

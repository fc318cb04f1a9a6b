#pragma once

#include "tests/sandbox/Practice.h"

namespace mcpdesk::test {

/// The Deputise practice server, signed in with every scope.
struct DeputiseFixture : Practice {
    DeputiseFixture() : Practice("deputise", {"--token-ttl", "86400"}) { signIn(); }

    void switchTo(const QString &email)
    {
        become(email);
        signIn();
    }

    /// The call's error code, or "ok".
    QString code(const QString &tool, const Fields &arguments = {})
    {
        const Value result = call(tool, Value::object(arguments));
        return result["isError"].isFalse() ? "ok" : result["structuredContent"]["error"]["code"].toString();
    }
};

} // namespace mcpdesk::test

#pragma once

#include "tests/desk/Visit.h"

namespace mcpdesk::test {

constexpr auto unrulyScript = "tests/desk/unruly-server.mjs";

/// The messages that the unruly server has received, with that method or tool name.
inline QList<json::Value> seenBy(Visit &visit, const char *name)
{
    QList<json::Value> matching;
    const json::Value seen = visit.call("seen").reply.result["structuredContent"]["seen"];
    for (const json::Value &message : seen.items()) {
        if (message["method"].is(name) || message["name"].is(name))
            matching += message;
    }
    return matching;
}

} // namespace mcpdesk::test

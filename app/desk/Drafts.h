#pragma once

#include "app/desk/CallRequest.h"

#include <QHash>

namespace mcpdesk::desk {

class Session;

using store::withoutGeneratedIds;

struct Draft {
    json::Value arguments; ///< Missing where there is no draft.
    /// Fields with a mask in place of a secret, which must be entered again.
    QList<json::Path> maskedPaths;
};

/// Half-filled arguments, by tool. They outlast the process, except for their secrets.
class Drafts {
public:
    explicit Drafts(Session &session) : m_session(session) {}

    void save(const CallRequest &request);
    /// One saved by this object is handed over before this returns.
    void load(const QString &tool, QObject *context, std::function<void(const Draft &)> done);

private:
    Session &m_session;
    QHash<QString, Draft> m_whole;
};

} // namespace mcpdesk::desk

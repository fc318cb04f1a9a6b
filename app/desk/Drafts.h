#pragma once

#include "app/desk/CallRequest.h"

#include <QHash>

namespace mcpdesk::desk {

class Session;

using store::withoutGeneratedIds;

/// Half-filled arguments, by tool. They outlast the process, except for their secrets.
class Drafts {
public:
    explicit Drafts(Session &session) : m_session(session) {}

    void save(const CallRequest &request);
    /// Yields Missing where there is no draft. One saved by this object is handed over before this returns.
    void load(const QString &tool, QObject *context, std::function<void(const json::Value &)> done);

private:
    Session &m_session;
    QHash<QString, json::Value> m_whole;
};

} // namespace mcpdesk::desk

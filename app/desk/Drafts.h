#pragma once

#include "app/desk/CallRequest.h"

#include <QHash>

namespace mcpdesk::desk {

class Session;

/// The arguments without the ids that we made up, which belong to one attempt alone.
json::Value withoutGeneratedIds(json::Value arguments, const QList<json::Path> &generatedPaths);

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

#pragma once

#include "app/json/Path.h"

#include <QObject>

namespace mcpdesk::desk {

class Session;

struct SeenId {
    QString kind; ///< What it names, in the singular: "task" for the `id` of an item of `tasks`, and for `taskId`.
    json::Value value;
    QString label;
};

/// The newest ids of a server that are remembered.
constexpr qsizetype maxSeenIds = 1000;

/// The first maxSeenIds ids in a tool's result, also those in JSON inside its text.
QList<SeenId> findIds(const QString &tool, const json::Value &result);
/// Those of `seen` that a field of this tool asks for, such as the agents for `assigneeAgentId`.
QList<SeenId> idsForField(const QList<SeenId> &seen, const QString &tool, const json::Path &field);

/// The ids in a server's earlier results, so that nobody copies a UUID by hand.
class SeenIds : public QObject {
public:
    explicit SeenIds(Session &session);

    /// `bytes` is about the size of the result.
    void learn(const QString &tool, const json::Value &result, qsizetype bytes);
    const QList<SeenId> &all() const { return m_ids; }

private:
    void remember(QList<SeenId> fresh);
    void read(std::function<void(QList<SeenId>)> done);
    void reload();

    Session &m_session;
    QList<SeenId> m_ids;
};

} // namespace mcpdesk::desk

#pragma once

#include "app/checks/catalog/CatalogDiff.h"

#include <QHash>
#include <QObject>

namespace mcpdesk::checks {

/// How a session's tools differ from those that the server had when it was last visited, or on a first visit,
/// from those that it started with. It follows each new listing, and remembers it for the next visit.
class LastVisit : public QObject {
    Q_OBJECT

public:
    enum class Mark { None, New, Changed, Breaking };

    /// The one that belongs to `session`, made on first use.
    static LastVisit &of(desk::Session &session);

    Mark mark(const QString &tool) const { return m_marks.value(tool, Mark::None); }
    const QList<CatalogChange> &changes() const { return m_changes; }

signals:
    void changed();

private:
    explicit LastVisit(desk::Session &session);
    void compare();
    void take(const json::Value &tools, const QList<CatalogChange> &changes);

    desk::Session &m_session;
    std::optional<json::Value> m_before; ///< Unset until read; Missing on a first visit.
    QObject *m_comparing = nullptr;
    QList<CatalogChange> m_changes;
    QHash<QString, Mark> m_marks;
};

} // namespace mcpdesk::checks

#pragma once

#include "app/store/History.h"

namespace mcpdesk::store {

struct SavedCall {
    QString name;
    Call call;
};

bool belongsTo(const SavedCall &saved, const Target &server);

/// Calls kept by name. Each belongs to a server, and two servers may use one name.
class SavedCalls : public QObject {
    Q_OBJECT

public:
    explicit SavedCalls(Database &database, QObject *parent = nullptr);

    /// By name.
    void list(QObject *context, Callback<QList<SavedCall>> done);
    /// Where several servers have a call of that name, `owner` must pick one.
    void get(const QString &name, const std::optional<Target> &owner, QObject *context, Callback<SavedCall> done);
    /// Replaces the same server's call of that name.
    void save(SavedCall saved, QObject *context, Callback<> done);
    /// Takes its arguments as get() does.
    void remove(const QString &name, const std::optional<Target> &owner, QObject *context, Callback<> done);

signals:
    void changed();

private:
    void announce();

    Database &m_database;
};

/// As `saved --json` prints it.
json::Value toJson(const SavedCall &saved);

} // namespace mcpdesk::store

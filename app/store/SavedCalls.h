#pragma once

#include "app/store/History.h"

namespace mcpdesk::store {

struct SavedCall {
    QString name;
    Call call;
};

/// Calls kept by name. Names are unique in a profile.
class SavedCalls : public QObject {
    Q_OBJECT

public:
    explicit SavedCalls(Database &database, QObject *parent = nullptr);

    /// By name.
    void list(QObject *context, Callback<QList<SavedCall>> done);
    void get(const QString &name, QObject *context, Callback<SavedCall> done);
    /// Replaces a call of that name.
    void save(SavedCall saved, QObject *context, Callback<> done);
    void remove(const QString &name, QObject *context, Callback<> done);

signals:
    void changed();

private:
    void announce();

    Database &m_database;
};

/// As `saved --json` prints it.
json::Value toJson(const SavedCall &saved);

} // namespace mcpdesk::store

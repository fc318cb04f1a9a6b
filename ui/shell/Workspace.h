#pragma once

#include "app/desk/Sessions.h"
#include "ui/shell/Addresses.h"

#include <QAbstractListModel>

namespace mcpdesk::ui {

/// The servers of the sidebar, by name, each with its session once it has been opened.
class Workspace : public QAbstractListModel {
    Q_OBJECT

public:
    struct Entry {
        store::Server server;
        /// The others, such as the practice servers, last as long as the window.
        bool saved = true;
        desk::Session *session = nullptr;
    };

    explicit Workspace(desk::Desk &desk);

    const QList<Entry> &entries() const { return m_entries; }
    /// Negative for none.
    int rowOf(const QString &name) const;
    /// The name of the entry with the target's id, else of the first with its address and account; empty for none.
    QString find(const store::Target &target) const;
    /// The name of the entry that is certain to be this unnamed server; empty for none.
    QString nameOf(const store::Server &server) const;
    /// `wish`, or `wish 2` and so on where that is taken.
    QString freeName(const QString &wish) const;
    /// A free name for a server that was given only by its address.
    QString nameFor(const store::Server &server) const;
    desk::Session &session(const QString &name);
    desk::Sessions &sessions() { return m_sessions; }

    /// Brings the entries in line with the saved servers.
    Result<> reload();
    void addUnsaved(const store::Server &server);
    void removeUnsaved(const QString &name);
    /// Adds a server, or changes `former`, whose session then closes. That is the entry as it was when editing began.
    void put(const store::Server &former, const store::Server &server, QObject *context, Callback<> done);

    int rowCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;

signals:
    /// The session is about to go; nothing may use it afterwards.
    void sessionEnding(mcpdesk::desk::Session *session);

private:
    void append(const Entry &entry);
    void change(int row, const store::Server &server);
    void removeAt(int row);

    desk::Desk &m_desk;
    QList<Entry> m_entries;
    desk::Sessions m_sessions{m_desk};
};

} // namespace mcpdesk::ui

#pragma once

#include "app/mcp/Catalog.h"

#include <QAbstractListModel>
#include <QWidget>

class QLineEdit;
class QListView;

namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::ui {

class Banner;
class LatestJob;
class StateView;

/// What names an entry of resources/list, resources/templates/list, prompts/list or skills/list.
QString catalogKey(const json::Value &entry);
/// Its title, else its name, on one line.
QString catalogTitle(const json::Value &entry);

class CatalogModel : public QAbstractListModel {
    Q_OBJECT

public:
    explicit CatalogModel(QObject *parent = nullptr);

    /// Each of `lists` is an array of entries.
    void setEntries(const QList<json::Value> &lists, const QString &filter);
    const json::Value &at(int row) const { return m_shown[row]; }
    /// Negative if it is not shown.
    int rowOf(const QString &key) const;

    int rowCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;

private:
    std::vector<json::Value> m_shown;
    LatestJob *m_filtering;
};

/// A server's resources, prompts or skills under a filter. It loads them, and again when they change.
class CatalogList : public QWidget {
    Q_OBJECT

public:
    struct Wording {
        QString name; ///< "Resources"
        QString filter;
        QString reload;
        QString none;
    };

    CatalogList(desk::Session &session, QList<mcp::ListKind> kinds, const Wording &wording);

    /// Marks the entry of that key, if there is one, without choosing it.
    void setCurrent(const QString &key);
    /// Puts a badge on the entries for which `badge` returns a word.
    void setBadges(std::function<QString(const json::Value &entry)> badge);
    void repaintRows();

signals:
    void chosen(const mcpdesk::json::Value &entry);
    /// The list was read again; `entry` is the current one as it stands now, or the first if none is current.
    void refreshed(const mcpdesk::json::Value &entry);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void load(bool anew);
    void showEntries();
    void showState();

    desk::Session &m_session;
    QList<mcp::ListKind> m_kinds;
    QString m_none;
    QString m_current;
    CatalogModel *m_model;
    QLineEdit *m_filter;
    QListView *m_view;
    Banner *m_banner;
    StateView *m_states;
    std::function<QString(const json::Value &)> m_badge;
    int m_loading = 0;
};

} // namespace mcpdesk::ui

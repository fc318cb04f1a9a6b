#pragma once

#include "app/mcp/Catalog.h"
#include "ui/theme/Theme.h"

#include <QAbstractListModel>
#include <QWidget>

class QLineEdit;
class QListView;

namespace mcpdesk::checks {
class LastVisit;
}

namespace mcpdesk::ui {

class StateView;

struct EffectLook {
    QString text;
    Tone tone = Tone::Neutral;
};

EffectLook effectLook(const mcp::Tool &tool);

/// The tools whose name, title or description holds every word of a filter; matches by name come first.
class ToolModel : public QAbstractListModel {
    Q_OBJECT

public:
    ToolModel(const checks::LastVisit &lastVisit, QObject *parent) : QAbstractListModel(parent), m_lastVisit(lastVisit)
    {
    }

    void setTools(const json::Value &entries);
    void setFilter(const QString &filter);
    mcp::Tool tool(int row) const;
    /// How it has changed since the last visit; the text is empty if it has not.
    EffectLook changeLook(int row) const;
    /// Negative where it is not shown.
    int rowOf(const QString &name) const;

    int rowCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;

private:
    /// In lower-case UTF-8, which is searched several times faster than a QString is without regard to case.
    struct Haystack {
        QByteArray name;
        QByteArray rest;
    };

    static QList<Haystack> haystacksOf(const json::Value &entries);

    const checks::LastVisit &m_lastVisit;
    json::Value m_entries;
    QList<Haystack> m_haystacks;
    QList<qsizetype> m_shown;
    QString m_filter;
    std::unique_ptr<QObject> m_indexing;
};

/// The filter box and the list under it.
class ToolList : public QWidget {
    Q_OBJECT

public:
    ToolList(const checks::LastVisit &lastVisit, QWidget *besideFilter);

    void setTools(const json::Value &entries);
    /// Marks a tool as the current one, without emitting chosen().
    void setCurrent(const QString &name);

signals:
    void chosen(const mcpdesk::mcp::Tool &tool);
    /// The user pressed Enter, and wants to go on to the form.
    void entered();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void applyFilter();

    ToolModel *m_model;
    QLineEdit *m_filter;
    QListView *m_view;
    StateView *m_states;
    QString m_current;
};

} // namespace mcpdesk::ui

#pragma once

#include "app/json/Search.h"
#include "ui/viewers/json/ValuePane.h"

class QTreeView;

namespace mcpdesk::ui {

class JsonTreeModel;

/// A value as a tree, with a search that steps through keys and values.
class TreePane : public ValuePane {
    Q_OBJECT

public:
    /// A search stops counting here.
    static constexpr qsizetype maxMatches = 10'000;

    explicit TreePane(const json::Value &value);

protected:
    Picked pickedAt(const QModelIndex &index) const override;

private:
    void openFirstRows();
    void fitKeys(const QModelIndex &parent);
    void search(const QString &text);
    void showMatch(qsizetype number);

    JsonTreeModel *m_model;
    QTreeView *m_tree;
    FindBar *m_findBar;
    LatestJob *m_searching;
    std::vector<json::Search::Position> m_matches;
    qsizetype m_match = 0;
};

} // namespace mcpdesk::ui

#pragma once

#include "app/json/Path.h"

#include <QWidget>

class QAbstractItemView;
class QBoxLayout;

namespace mcpdesk::ui {

class FindBar;
class Label;
class LatestJob;
class TextView;

/// What the tree and the table share: the selected value's path, its whole text where a cell cannot hold it, and
/// the actions on it.
class ValuePane : public QWidget {
    Q_OBJECT

public:
    /// Adds "Send to a field" to the actions.
    void offerSending();

signals:
    void valueSent(const mcpdesk::json::Value &value, const QString &name);

protected:
    struct Picked {
        json::Path path;
        json::Value value;
    };

    ValuePane();

    /// Lays the pane out around a view that has its model. Returns the footer, for more controls.
    QBoxLayout *build(QAbstractItemView *view, FindBar *findBar);
    virtual Picked pickedAt(const QModelIndex &index) const = 0;

private:
    void addValueAction(const QString &iconName, const QString &title, std::function<void()> run);
    void pick(const QModelIndex &index);
    void copyValue();

    QAbstractItemView *m_view = nullptr;
    QBoxLayout *m_buttons;
    Label *m_path;
    TextView *m_whole;
    QWidget *m_wholeBox;
    LatestJob *m_copying;
    LatestJob *m_decoding;
    Picked m_picked;
};

} // namespace mcpdesk::ui

#pragma once

#include "app/json/Path.h"

#include <QWidget>

namespace mcpdesk::ui {

class LatestJob;
class PaneStack;

/// Any JSON value as a tree, as text and, where it holds a list of records, as a table.
class JsonView : public QWidget {
    Q_OBJECT

public:
    explicit JsonView(QWidget *parent = nullptr);

    void setValue(const json::Value &value);
    json::Value value() const { return m_value; }

private:
    PaneStack *m_panes;
    LatestJob *m_findingTables;
    json::Value m_value;
};

} // namespace mcpdesk::ui

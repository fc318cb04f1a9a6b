#pragma once

#include "app/mcp/Catalog.h"

#include <QWidget>

class QStackedWidget;
class QTreeView;

namespace mcpdesk::ui {

class FieldTableModel;
class SegmentedTabs;
class StateView;
class TextView;

/// A tool's input and output schemas as a table of fields or as JSON, and its whole definition.
class SchemaView : public QWidget {
    Q_OBJECT

public:
    SchemaView();

    void setTool(const mcp::Tool &tool);

private:
    void present();

    mcp::Tool m_tool;
    SegmentedTabs *m_part;
    SegmentedTabs *m_format;
    FieldTableModel *m_model;
    QTreeView *m_table;
    TextView *m_text;
    QStackedWidget *m_views;
    StateView *m_states;
    std::unique_ptr<QObject> m_reading;
};

} // namespace mcpdesk::ui

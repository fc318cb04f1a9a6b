#pragma once

#include "app/json/Value.h"

#include <QWidget>

class QLabel;
class QTableView;

namespace mcpdesk::ui {

class DiffModel;

/// Where two values differ, one row for each place.
class DiffView : public QWidget {
    Q_OBJECT

public:
    struct Side {
        QString title;
        json::Value value;
    };

    explicit DiffView(QWidget *parent = nullptr);

    void compare(const Side &before, const Side &after);
    /// Compares two results of MCP requests, looking inside text blocks that hold JSON.
    void compareResults(const Side &before, const Side &after);

private:
    void start(const Side &before, const Side &after, json::Value (*prepare)(const json::Value &));

    DiffModel *m_model;
    QLabel *m_summary;
    QTableView *m_table;
    QObject *m_comparing = nullptr;
};

} // namespace mcpdesk::ui

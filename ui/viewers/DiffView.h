#pragma once

#include "app/json/Value.h"

#include <QWidget>

namespace mcpdesk::ui {

class DiffModel;
class Label;
class LatestJob;
class StateView;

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
    Label *m_summary;
    StateView *m_state = nullptr;
    LatestJob *m_comparing;
};

} // namespace mcpdesk::ui

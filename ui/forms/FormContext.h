#pragma once

#include "ui/forms/Form.h"

#include <QPointer>
#include <QTimer>

namespace mcpdesk::ui {

/// What all the fields of one form share.
class FormContext : public QObject {
    Q_OBJECT

public:
    /// Rows built in one turn of the event loop; the rest follow as they scroll into view.
    static constexpr int rowsPerTurn = 24;

    FormContext();

    /// Whether one more row may be built in this turn.
    bool takeRow();
    void startTurn() { m_rowsLeft = rowsPerTurn; }
    /// Call it when widgets come or go.
    void noteRebuild() { m_turnEnd.start(); }
    /// Deletes a hidden widget later: in the order given, and only so many in a turn.
    void dispose(QWidget *widget);

    void markGenerated(const json::Path &path, const json::Value &value);
    bool isGenerated(const json::Path &path, const json::Value &value) const;
    /// Drops the marks of fields that hold something else in `root`.
    void keepGeneratedIn(const json::Value &root);
    QList<json::Path> generatedFields() const;

    Form::SuggestionProvider suggestions;

signals:
    /// Once for all that came or went in a turn.
    void rebuilt();

private:
    void deleteSome();

    QTimer m_turnEnd;
    QTimer m_sweep;
    QList<QPointer<QWidget>> m_disposed;
    int m_rowsLeft = rowsPerTurn;
    QList<std::pair<json::Path, json::Value>> m_generated;
};

} // namespace mcpdesk::ui

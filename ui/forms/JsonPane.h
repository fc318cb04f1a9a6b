#pragma once

#include "app/schema/Schema.h"

#include <QWidget>

namespace mcpdesk::ui {

class JsonText;
class Label;
class TextView;

/// A form's whole value as JSON, with what is wrong with it below. A value too large to edit is only shown.
class JsonPane : public QWidget {
    Q_OBJECT

public:
    JsonPane();

    void showValue(const json::Value &value);
    void showReport(const schema::Report &report);
    std::optional<schema::Problem> unreadable() const;
    QString text() const;
    /// As if the user had typed it.
    void setText(const QString &text);

signals:
    void edited(const mcpdesk::json::Value &value);
    void readabilityChanged();

private:
    JsonText *m_text;
    TextView *m_oversize = nullptr;
    Label *m_note;
};

} // namespace mcpdesk::ui

#pragma once

#include "ui/forms/FormContext.h"

#include <QScrollArea>

namespace mcpdesk::ui {

class FieldView;

/// The scrolling tree of a form's fields, with its keyboard handling.
class FieldsPane : public QScrollArea {
    Q_OBJECT

public:
    explicit FieldsPane(FormContext &context);
    /// The focus moves while QWidget's destructor deletes the fields, when this class is gone already.
    ~FieldsPane() override { disconnect(QCoreApplication::instance(), nullptr, this, nullptr); }

    /// Builds the fields anew.
    void start(const schema::Schema &schema, const json::Value &value);
    void showValue(const json::Value &value);
    FieldView &root() const { return *m_root; }

    /// Puts each finding beside its field, or beside the nearest one above it that is open.
    void showReport(const schema::Report &report);
    /// Opens the way to a field, gives it the focus and scrolls to it.
    void focusField(const json::Path &path);
    /// The first field that holds text which is no value.
    std::optional<schema::Problem> unreadable() const;
    /// Qt orders stops as they were made, which for rows that come and go is not as they are shown. Those in
    /// `following`, which may be null, come last.
    void orderTabStops(const QWidget *following);

signals:
    void edited(const mcpdesk::json::Value &value);

private:
    FieldView *focusedField() const;
    void moveFocusedItem(int steps);
    void scrollToFocus();

    FormContext &m_context;
    FieldView *m_root = nullptr;
    bool m_followsFocus = false;
};

} // namespace mcpdesk::ui

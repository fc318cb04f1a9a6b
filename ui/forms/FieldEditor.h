#pragma once

#include "ui/forms/FieldShape.h"
#include "ui/forms/FormContext.h"
#include "ui/forms/FormPart.h"

namespace mcpdesk::ui {

class FieldView;

/// What an editor is made from.
struct EditorSetup {
    FormContext &context;
    FieldPlace place;
    std::vector<schema::Field> variants;
};

/// The part of a field that takes input. It reports a value only when the user changes it.
class FieldEditor : public FormPart {
    Q_OBJECT

public:
    virtual void showValue(const json::Value &value) = 0;
    /// What takes the focus and shows a red border; null for an editor made of other fields.
    virtual QWidget *input() const { return nullptr; }
    /// Why the text now shown is no value at all; empty if it is one.
    virtual QString unreadable() const { return {}; }
    /// A name for the value now shown, such as that of the record whose id it is.
    virtual QString valueLabel() const { return {}; }

signals:
    void edited(const mcpdesk::json::Value &value);
    /// The user entered what this kind of editor cannot show.
    void outgrown(const mcpdesk::json::Value &value);
    /// unreadable() has changed.
    void readabilityChanged();

protected:
    /// Fills the editor with `widget`, named after its field.
    void adoptInput(QWidget *widget, const FieldPlace &place);
};

} // namespace mcpdesk::ui

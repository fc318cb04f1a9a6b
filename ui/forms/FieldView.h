#pragma once

#include "ui/forms/FieldEditor.h"
#include "ui/theme/Theme.h"

class QComboBox;
class QVBoxLayout;

namespace mcpdesk::ui {

class ContainerEditor;
class FieldDescription;
class FieldHeader;
class Label;

/// One field of a form: header, description, choice of variant, editor and problem. Values flow down through display()
/// and edits flow up through edited(), so a part of the value that nobody touches is never read back from a widget.
class FieldView : public FormPart {
    Q_OBJECT

public:
    /// Fields below this depth are edited as JSON, since the column has no room left for them.
    static constexpr qsizetype maxDepth = 24;

    FieldView(FormContext &context, const FieldPlace &place, const json::Value &value);

    const FieldPlace &place() const { return m_place; }
    const FieldShape &shape() const { return m_shape; }
    const json::Value &value() const { return m_value; }
    EditorKind editorKind() const { return m_kind; }
    /// Null while a container is closed.
    FieldEditor *editor() const { return m_editor; }
    ContainerEditor *container() const;

    void display(const FieldPlace &place, const json::Value &value);
    /// Sets the value as if the user had.
    void enter(const json::Value &value);
    /// Keeps to `kind` of editor, which is Json or Area, for as long as it can show the value; None lets go.
    void prefer(EditorKind kind);
    void expand();
    /// The view of `path`, counted from here, or the nearest one above it. `build` opens the way there.
    FieldView *nearest(const json::Path &path, bool build);
    /// This view and all that are built below it, in order.
    QList<FieldView *> family();

    /// An empty `text` removes the note.
    void setNote(const QString &text, Tone tone);
    void refreshState();
    void takeFocus();
    void openMenu();
    /// Hides it now and deletes it later, since it may be sending a signal.
    void discard();

signals:
    void edited(const mcpdesk::json::Value &value);
    void moveRequested(int steps);
    void renameRequested();

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    void describe();
    void addPicker();
    void pick(qsizetype option);
    void present();
    EditorKind wantedKind() const;
    bool startsExpanded() const;
    void replaceEditor(EditorKind kind);
    FieldEditor *makeEditor(EditorKind kind) const;
    void takeEdit(const json::Value &value);
    void toggle();

    FormContext &m_context;
    FieldPlace m_place;
    FieldShape m_shape;
    json::Value m_value;
    std::optional<qsizetype> m_option;
    /// What each variant held when the user left it.
    QHash<qsizetype, json::Value> m_parked;
    EditorKind m_kind = EditorKind::None;
    EditorKind m_preferred = EditorKind::None;
    /// Set once the user or a path opens or closes it.
    std::optional<bool> m_expanded;
    bool m_editorIsStale = true;

    QVBoxLayout *m_body;
    FieldHeader *m_header = nullptr;
    FieldDescription *m_description = nullptr;
    QWidget *m_pickerLine = nullptr;
    QComboBox *m_picker = nullptr;
    FieldEditor *m_editor = nullptr;
    Label *m_note = nullptr;
};

} // namespace mcpdesk::ui

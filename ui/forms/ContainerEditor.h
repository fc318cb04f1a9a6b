#pragma once

#include "ui/forms/FieldEditor.h"

#include <map>

class QPushButton;
class QVBoxLayout;

namespace mcpdesk::ui {

/// An editor made of rows, one for each member or item. A row is built only when it scrolls into view or is asked
/// for, so the size of a value or schema costs nothing; the value itself never depends on which rows exist.
class ContainerEditor : public FieldEditor {
    Q_OBJECT

public:
    void showValue(const json::Value &value) override;

    /// The rows built so far, in order.
    QList<FieldView *> rows() const;
    /// Null if there is no such row, or if it is not built and `build` is false.
    FieldView *rowAt(const json::PathStep &step, bool build);
    /// For an editor that is about to go.
    void discardRows();

protected:
    explicit ContainerEditor(const EditorSetup &setup);

    /// Works out which rows value() calls for.
    virtual void plan() = 0;
    virtual qsizetype rowCount() const = 0;
    virtual FieldPlace placeAt(qsizetype position) const = 0;
    virtual std::optional<qsizetype> positionOf(const json::PathStep &step) const = 0;
    /// Hears what the user does in a new row.
    virtual void follow(FieldView &row) = 0;

    const EditorSetup &setup() const { return m_setup; }
    const schema::Field &variant() const { return m_setup.variants.front(); }
    const json::Value &value() const { return m_value; }
    /// Shows and reports `value`.
    void commit(const json::Value &value);
    /// The same after a removal: a container that came about by typing in it is omitted again once it holds nothing,
    /// or only the `seed` that it started with.
    void commitRemoval(const json::Value &value, const json::Value &seed = {});
    void addFooter(QWidget *footer);
    void focusRow(const json::PathStep &step);

private:
    FieldPlace placeOfRow(qsizetype position) const;
    void sync();
    void moveTo(int index, QWidget *widget);
    FieldView *build(qsizetype position);
    void placeMoreButton();

    EditorSetup m_setup;
    bool m_isSecret;
    json::Value m_value;
    bool m_wasOmitted = true;
    std::map<qsizetype, FieldView *> m_rows;
    qsizetype m_wantedRows = FormContext::rowsPerTurn;
    QVBoxLayout *m_layout;
    QPushButton *m_more = nullptr;
};

} // namespace mcpdesk::ui

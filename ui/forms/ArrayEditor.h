#pragma once

#include "ui/forms/ContainerEditor.h"

namespace mcpdesk::ui {

/// The positions of a tuple, then the items of a list.
class ArrayEditor : public ContainerEditor {
    Q_OBJECT

public:
    explicit ArrayEditor(const EditorSetup &setup);

protected:
    void plan() override;
    qsizetype rowCount() const override;
    FieldPlace placeAt(qsizetype position) const override;
    std::optional<qsizetype> positionOf(const json::PathStep &step) const override;
    void follow(FieldView &row) override;

private:
    void setItem(qsizetype index, const json::Value &item);
    void addItem();
    void moveItem(qsizetype index, qsizetype target);

    qsizetype m_tupleSize;
    QPushButton *m_add;
};

} // namespace mcpdesk::ui

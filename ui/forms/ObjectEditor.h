#pragma once

#include "ui/forms/ContainerEditor.h"

#include <QHash>

class QLineEdit;

namespace mcpdesk::ui {

/// An object's properties as its conditions now stand, then its other keys.
class ObjectEditor : public ContainerEditor {
    Q_OBJECT

public:
    explicit ObjectEditor(const EditorSetup &setup);

    /// Leaves out a key that the variant picker shows. It takes effect with the next value.
    void setHiddenKey(const std::optional<QString> &key) { m_hiddenKey = key; }
    /// Offers a line for a new key; `renamed` is the key that it replaces.
    void askForKey(const std::optional<QString> &renamed = {});

protected:
    void plan() override;
    qsizetype rowCount() const override { return m_keys.size(); }
    FieldPlace placeAt(qsizetype position) const override;
    std::optional<qsizetype> positionOf(const json::PathStep &step) const override;
    void follow(FieldView &row) override;

private:
    void readProperties();
    void setMember(const QString &key, const json::Value &member);
    json::Value withNewlyRequired(json::Value object) const;
    void addKeyLine();
    void enterKey();

    schema::Field m_applied;
    std::vector<schema::Property> m_properties;
    QHash<QString, qsizetype> m_propertyIndex;
    QStringList m_keys;
    QHash<QString, qsizetype> m_positions;
    std::optional<QString> m_hiddenKey;
    /// Where omitted members were, so that retyping one does not reorder the keys.
    QHash<QString, qsizetype> m_formerPositions;
    QLineEdit *m_keyLine = nullptr;
    std::optional<QString> m_renamed;
};

} // namespace mcpdesk::ui

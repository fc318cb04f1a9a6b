#include "ui/forms/ObjectEditor.h"

#include "ui/forms/FieldView.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"

#include <algorithm>

namespace mcpdesk::ui {

ObjectEditor::ObjectEditor(const EditorSetup &setup) : ContainerEditor(setup), m_applied(variant())
{
    readProperties();
    const bool isRoot = setup.place.path.isEmpty();
    if (variant().entries() || (m_properties.empty() && !isRoot && variant().admitsOtherMembers()))
        addKeyLine();
    else if (m_properties.empty())
        addFooter(hint(Tr::tr("There are no fields to fill in.")));
}

void ObjectEditor::readProperties()
{
    m_properties = m_applied.properties();
    m_propertyIndex.clear();
    for (qsizetype index = 0; index < std::ssize(m_properties); ++index)
        m_propertyIndex.insert(m_properties[index].name, index);
}

void ObjectEditor::plan()
{
    if (const schema::Field applied = variant().applied(value().isObject() ? value() : json::Value::object());
        applied != m_applied) {
        m_applied = applied;
        readProperties();
    }
    m_keys.clear();
    for (const schema::Property &property : m_properties) {
        if (!property.field.isForbidden() || property.required)
            m_keys += property.name;
    }
    for (const json::Member &member : value().members())
        m_keys += member.name();
    m_keys.removeDuplicates();
    if (m_hiddenKey)
        m_keys.removeOne(*m_hiddenKey);
    m_positions.clear();
    for (qsizetype position = 0; position < m_keys.size(); ++position)
        m_positions.insert(m_keys.at(position), position);
}

FieldPlace ObjectEditor::placeAt(qsizetype position) const
{
    const QString &key = m_keys.at(position);
    const json::Path path = setup().place.path + json::Path{key};
    if (!m_propertyIndex.contains(key))
        return {.path = path, .field = m_applied.member(key), .role = FieldPlace::Role::Entry};
    const schema::Property &property = m_properties[m_propertyIndex.value(key)];
    return {.path = path, .field = property.field, .required = property.required};
}

std::optional<qsizetype> ObjectEditor::positionOf(const json::PathStep &step) const
{
    const auto *key = std::get_if<QString>(&step);
    return key && m_positions.contains(*key) ? std::optional(m_positions.value(*key)) : std::nullopt;
}

void ObjectEditor::follow(FieldView &row)
{
    const auto key = std::get<QString>(row.place().path.last());
    connect(&row, &FieldView::edited, this, [this, key](const json::Value &member) { setMember(key, member); });
    connect(&row, &FieldView::renameRequested, this, [this, key] { askForKey(key); });
}

void ObjectEditor::setMember(const QString &key, const json::Value &member)
{
    const bool needsSeed = !value().isObject() || !member.exists();
    const json::Value seed = needsSeed ? schema::withStartValues(variant(), json::Value::object()) : json::Value();
    json::Value object = value().isObject() ? value() : seed;
    const auto found = std::ranges::find(object.members(), key, &json::Member::name);
    const bool isPresent = found != object.members().end();
    if (isPresent && !member.exists())
        m_formerPositions.insert(key, found - object.members().begin());
    if (!isPresent && m_formerPositions.value(key, object.size()) < object.size()) {
        std::vector<json::Member> members(object.members().begin(), object.members().end());
        members.insert(members.begin() + m_formerPositions.value(key), {key, member});
        object = json::Value::object(std::move(members));
    } else {
        object.set(key, member);
    }
    if (member.exists())
        commit(withNewlyRequired(object));
    else
        commitRemoval(withNewlyRequired(object), seed);
}

/// A field that a condition has just made required starts with its default, as any required field does.
json::Value ObjectEditor::withNewlyRequired(json::Value object) const
{
    const schema::Field applied = variant().applied(object);
    if (applied == m_applied)
        return object;
    for (const schema::Property &property : applied.properties()) {
        const qsizetype index = m_propertyIndex.value(property.name, -1);
        const bool wasRequired = index >= 0 && m_properties[index].required;
        if (property.required && !wasRequired && !object[property.name].exists())
            object.set(property.name, schema::startValue(property.field));
    }
    return object;
}

void ObjectEditor::addKeyLine()
{
    const QString path = json::toString(setup().place.path);
    m_keyLine = named(new QLineEdit, path.isEmpty() ? Tr::tr("New key") : Tr::tr("New key in %1").arg(path));
    m_keyLine->setObjectName(path + "/add");
    m_keyLine->setPlaceholderText(Tr::tr("Type a new key and press Enter"));
    connect(m_keyLine, &QLineEdit::editingFinished, this, &ObjectEditor::enterKey);
    addFooter(m_keyLine);
    setup().context.noteRebuild();
}

void ObjectEditor::askForKey(const std::optional<QString> &renamed)
{
    if (!m_keyLine)
        addKeyLine();
    m_renamed = renamed;
    m_keyLine->setText(renamed.value_or(QString()));
    m_keyLine->selectAll();
    m_keyLine->show();
    m_keyLine->setFocus();
}

void ObjectEditor::enterKey()
{
    const QString key = m_keyLine->text();
    const std::optional<QString> renamed = std::exchange(m_renamed, {});
    m_keyLine->clear();
    if (key.isEmpty())
        return;
    // A key that exists keeps its value; the user is taken to it.
    if (!value()[key].exists() && renamed && value()[*renamed].exists()) {
        std::vector<json::Member> members(value().members().begin(), value().members().end());
        for (json::Member &member : members)
            member.key = member.name() == renamed ? json::Value(key) : member.key;
        commit(json::Value::object(std::move(members)));
    } else if (!value()[key].exists()) {
        setMember(key, FieldShape(m_applied.member(key)).blank());
    }
    focusRow(key);
}

} // namespace mcpdesk::ui

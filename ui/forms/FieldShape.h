#pragma once

#include "app/schema/Variants.h"

namespace mcpdesk::ui {

/// Where a field sits.
struct FieldPlace {
    enum class Role {
        Root,
        Property,
        Entry,    ///< A key of a map, or one that the schema does not list.
        Position, ///< A place in a tuple.
        Item,
    };

    json::Path path;
    schema::Field field;
    Role role = Role::Property;
    bool required = false;
    bool isWithinSecret = false;

    /// The last step of the path, as a reader sees it.
    QString name() const;
    bool isSecret() const { return isWithinSecret || field.isSecret(); }
    /// Whether the row exists only while it has a value.
    bool isRemovable() const { return role == Role::Entry || role == Role::Item; }
    bool operator==(const FieldPlace &) const = default;
};

enum class EditorKind { None, Line, Area, Json, Oversize, Choice, Object, Array };

/// What a field's schema means for its widgets.
struct FieldShape {
    /// More choices than this are searched rather than scrolled.
    static constexpr size_t maxListedChoices = 15;

    explicit FieldShape(const schema::Field &field);

    /// The variants that text is read by, when `option` is in force.
    std::vector<schema::Field> readers(std::optional<qsizetype> option) const;
    /// The option that `value` belongs to; `current` wins while it is as good as any.
    std::optional<qsizetype> optionFor(const json::Value &value, std::optional<qsizetype> current) const;
    /// What `value`, of option `from`, becomes when the user picks option `to`.
    json::Value converted(const json::Value &value, std::optional<qsizetype> from, qsizetype to) const;
    /// The one value that `option` allows its tag; Missing if there is no such value.
    json::Value tagValue(qsizetype option) const;
    /// The editor that shows `value` as it is.
    EditorKind editorFor(const json::Value &value, std::optional<qsizetype> option, const FieldPlace &place) const;
    /// The value of a new item or entry.
    json::Value blank() const;

    schema::Field field;
    std::vector<schema::Field> variants;
    std::vector<schema::Field> options; ///< The variants other than null.
    std::optional<QString> tag;
    bool admitsNull = false;
    /// Some option has fields or items of its own, so that text alone cannot pick between them.
    bool hasStructure = false;
};

/// The values that `variants` list, with true and false for a boolean.
std::vector<schema::Choice> choicesOf(const std::vector<schema::Field> &variants);
/// Whether any text at all is a value of `variants`.
bool takesFreeText(const std::vector<schema::Field> &variants);
/// Text that Qt's editors would take too long to lay out.
bool isOversize(const QString &text);

} // namespace mcpdesk::ui

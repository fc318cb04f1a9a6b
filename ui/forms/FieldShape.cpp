#include "ui/forms/FieldShape.h"

#include "app/json/Preview.h"

#include <algorithm>

namespace mcpdesk::ui {
namespace {

using schema::Field;
using schema::Kind;

constexpr qsizetype maxEditedText = 100'000;
constexpr qsizetype maxEditedLine = 20'000;
constexpr qsizetype widestEscape = 6;
constexpr qsizetype maxSingleLineText = 120;

bool isStructured(const Field &variant)
{
    return isContainer(variant.kind()) && variant.choices().empty();
}

bool isFinite(const Field &variant)
{
    return !variant.choices().empty() || variant.kind() == Kind::Boolean || variant.kind() == Kind::Null;
}

/// Qt's editors hide these or turn them into line feeds, so text that has them is edited with escapes.
bool needsEscapes(const QString &text)
{
    return !text.isValidUtf16() || std::ranges::any_of(text, [](QChar c) {
        const bool isControl = c.category() == QChar::Other_Control && c != u'\n' && c != u'\t';
        return isControl || c == QChar::LineSeparator || c == QChar::ParagraphSeparator ||
               (c.unicode() >= 0xfdd0 && c.unicode() <= 0xfdd1);
    });
}

bool isProse(const Field &variant, const QString &name)
{
    static const QStringList proseNames{"body",         "comment",  "content", "description",
                                        "instructions", "markdown", "prompt"};
    const bool isPlainString = variant.kind() == Kind::String && variant.choices().empty() && !variant.isBase64();
    return isPlainString && (variant.isLongText() || (variant.format().isEmpty() && proseNames.contains(name)));
}

/// Whether typing the text of `value` would give `value`.
bool readsBack(const std::vector<Field> &readers, const json::Value &value, const FieldPlace &place)
{
    const QString text = json::plainText(value);
    if (text.isEmpty() && place.role == FieldPlace::Role::Property && !takesFreeText(readers))
        return false;
    return !needsEscapes(text) && schema::readText(readers, text) == (value.isString() ? json::Value(text) : value);
}

EditorKind scalarEditor(const std::vector<Field> &readers, const json::Value &value, const FieldPlace &place)
{
    if (std::ranges::all_of(readers, isFinite) && !readers.empty() &&
        choicesOf(readers).size() <= FieldShape::maxListedChoices)
        return EditorKind::Choice;
    if (std::ssize(value.spelling()) > widestEscape * maxEditedText)
        return EditorKind::Oversize;
    const QString text = value.isNull() ? QString() : json::plainText(value);
    if (isOversize(text))
        return EditorKind::Oversize;
    if (value.exists() && !value.isNull() && !readsBack(readers, value, place))
        return EditorKind::Json;
    const bool isLong = text.contains(u'\n') || (text.size() > maxSingleLineText && text.contains(u' ')) ||
                        std::ranges::any_of(readers, [&](const Field &one) { return isProse(one, place.name()); });
    return isLong ? EditorKind::Area : EditorKind::Line;
}

} // namespace

QString FieldPlace::name() const
{
    if (path.isEmpty())
        return {};
    const auto *key = std::get_if<QString>(&path.last());
    return key && !key->isEmpty() ? json::plainPreview(*key, 80) : json::toString(path.last(1));
}

FieldShape::FieldShape(const Field &field) : field(field), variants(field.variants()), options(variants)
{
    admitsNull = std::erase_if(options, [](const Field &variant) { return variant.kind() == Kind::Null; }) > 0;
    hasStructure = std::ranges::any_of(options, isStructured);
    if (hasStructure)
        tag = schema::tagOf(options);
}

std::vector<Field> FieldShape::readers(std::optional<qsizetype> option) const
{
    return option ? std::vector{options[*option]} : variants;
}

std::optional<qsizetype> FieldShape::optionFor(const json::Value &value, std::optional<qsizetype> current) const
{
    if (!hasStructure)
        return std::nullopt;
    if (options.size() == 1)
        return 0;
    const std::optional<qsizetype> best = schema::variantOf(options, value, current);
    if (!tag)
        return best ? best : current.value_or(0);
    // Until the tag is set, no variant is sent, unless the value is complete without it.
    const bool isUntagged = value.isObject() && !value[*tag].exists();
    return best && isUntagged && (value.size() == 0 || !options[*best].accepts(value)) ? std::nullopt : best;
}

json::Value FieldShape::tagValue(qsizetype option) const
{
    const std::vector<schema::Choice> listed =
        tag ? choicesOf(options[option].member(*tag).variants()) : std::vector<schema::Choice>();
    return listed.size() == 1 ? listed.front().value : json::Value();
}

json::Value FieldShape::converted(const json::Value &value, std::optional<qsizetype> from, qsizetype to) const
{
    const Field &target = options[to];
    if (!isStructured(target))
        return value.exists() && target.accepts(value) ? value : json::Value();
    if (target.kind() == Kind::Array)
        return json::Value::array();

    json::Value object = json::Value::object();
    if (const auto tags = tag ? choicesOf(target.member(*tag).variants()) : std::vector<schema::Choice>();
        !tags.empty())
        object.set(*tag, tags.front().value);
    for (const json::Member &member : value.members()) {
        const QString name = member.name();
        const bool belongedToOther = from && options[*from].describes(name) && !field.describes(name);
        const bool suits = target.describes(name) && target.member(name).accepts(member.value);
        if (name != tag && (suits || !belongedToOther))
            object.set(name, member.value);
    }
    return schema::withStartValues(target, object);
}

EditorKind FieldShape::editorFor(const json::Value &value, std::optional<qsizetype> option,
                                 const FieldPlace &place) const
{
    const bool isUnset = !value.exists() || value.isNull();
    if (hasStructure && !option && (isUnset || value.isObject()))
        return value.size() > 0 || !field.properties().empty() ? EditorKind::Object : EditorKind::None;
    if (option && isStructured(options[*option])) {
        const Kind kind = options[*option].kind();
        if (isUnset || schema::kindOf(value) == kind)
            return kind == Kind::Object ? EditorKind::Object : EditorKind::Array;
        return EditorKind::Json;
    }
    const bool isListed = std::ranges::all_of(readers(option), isFinite);
    return isContainer(schema::kindOf(value)) && !isListed ? EditorKind::Json
                                                           : scalarEditor(readers(option), value, place);
}

json::Value FieldShape::blank() const
{
    if (options.empty())
        return admitsNull ? json::Value(nullptr) : json::Value("");
    if (isStructured(options.front()))
        return tag ? json::Value::object() : converted({}, {}, 0);
    const std::vector<schema::Choice> listed = choicesOf(options);
    const bool isShortList = std::ranges::all_of(options, isFinite) && listed.size() <= maxListedChoices;
    return isShortList ? listed.front().value : json::Value("");
}

std::vector<schema::Choice> choicesOf(const std::vector<Field> &variants)
{
    std::vector<schema::Choice> choices;
    for (const Field &variant : variants) {
        if (variant.kind() == Kind::Boolean && variant.choices().empty())
            choices.insert(choices.end(), {{.value = true}, {.value = false}});
        else if (variant.kind() == Kind::Null)
            choices.push_back({.value = nullptr});
        else
            choices.insert(choices.end(), variant.choices().begin(), variant.choices().end());
    }
    return choices;
}

bool takesFreeText(const std::vector<Field> &variants)
{
    return std::ranges::any_of(variants, [](const Field &variant) {
        return includes(variant.kind(), Kind::String) && variant.choices().empty();
    });
}

bool isOversize(const QString &text)
{
    if (text.size() > maxEditedText)
        return true;
    return text.size() > maxEditedLine && std::ranges::any_of(QStringView(text).split(u'\n'), [](QStringView line) {
               return line.size() > maxEditedLine;
           });
}

} // namespace mcpdesk::ui

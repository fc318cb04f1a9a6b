#include "ui/forms/ArrayEditor.h"

#include "ui/forms/FieldView.h"
#include "ui/widgets/Controls.h"

#include <algorithm>

namespace mcpdesk::ui {

ArrayEditor::ArrayEditor(const EditorSetup &setup)
    : ContainerEditor(setup), m_tupleSize(variant().tupleSize()), m_add(quietButton(Tr::tr("Add item"), "plus"))
{
    const QString path = json::toString(setup.place.path);
    m_add->setObjectName(path + "/add");
    m_add->setAccessibleName(Tr::tr("Add an item to %1").arg(path));
    m_add->setFont(ui::font(Font::Small));
    m_add->setFixedHeight(rowHeight);
    addFooter(onClick(m_add, this, &ArrayEditor::addItem));
}

void ArrayEditor::plan()
{
    m_add->setVisible(rowCount() < variant().maxItems());
}

qsizetype ArrayEditor::rowCount() const
{
    return std::max(m_tupleSize, value().size());
}

FieldPlace ArrayEditor::placeAt(qsizetype position) const
{
    return {.path = setup().place.path + json::Path{position},
            .field = variant().item(position),
            .role = position < m_tupleSize ? FieldPlace::Role::Position : FieldPlace::Role::Item};
}

std::optional<qsizetype> ArrayEditor::positionOf(const json::PathStep &step) const
{
    const auto *index = std::get_if<qsizetype>(&step);
    return index && *index < rowCount() ? std::optional(*index) : std::nullopt;
}

void ArrayEditor::follow(FieldView &row)
{
    const auto index = std::get<qsizetype>(row.place().path.last());
    connect(&row, &FieldView::edited, this, [this, index](const json::Value &item) { setItem(index, item); });
    connect(&row, &FieldView::moveRequested, this, [this, index](int steps) { moveItem(index, index + steps); });
}

/// An array has no holes, so a position without a value holds empty text, which its row shows.
void ArrayEditor::setItem(qsizetype index, const json::Value &item)
{
    json::Value array = value().isArray() ? value() : json::Value::array();
    while (item.exists() && array.size() <= index)
        array.append("");
    const bool leavesHole = !item.exists() && index < m_tupleSize && index + 1 < array.size();
    array.setAt(index, leavesHole ? json::Value("") : item);
    if (!item.exists() && index >= m_tupleSize && index == array.size()) {
        m_add->show();
        m_add->setFocus();
    }
    if (item.exists())
        commit(array);
    else
        commitRemoval(array);
}

void ArrayEditor::addItem()
{
    const qsizetype index = rowCount();
    const FieldShape shape(variant().item(index));
    json::Value item = shape.blank();
    // Of a few choices, the next one that is not yet in the list.
    const std::vector<schema::Choice> choices = choicesOf(shape.options);
    const auto unused = std::ranges::find_if(choices, [this](const schema::Choice &choice) {
        return std::ranges::find(value().items(), choice.value) == value().items().end();
    });
    if (unused != choices.end() && item == choices.front().value)
        item = unused->value;
    setItem(index, item);
    focusRow(index);
}

void ArrayEditor::moveItem(qsizetype index, qsizetype target)
{
    if (target < m_tupleSize || target >= value().size())
        return;
    json::Value array = value();
    array.setAt(index, value().at(target));
    array.setAt(target, value().at(index));
    commit(array);
    focusRow(target);
}

} // namespace mcpdesk::ui

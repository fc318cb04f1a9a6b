#include "ui/forms/ContainerEditor.h"

#include "app/base/Async.h"
#include "ui/forms/FieldView.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"

#include <QEvent>

namespace mcpdesk::ui {
namespace {

constexpr const char *autoClickProperty = "autoClick";

/// Presses a button as soon as it is painted, which is when it has scrolled into view.
class ClickOnSight : public QObject {
public:
    explicit ClickOnSight(QPushButton *button) : QObject(button), m_button(button) { button->installEventFilter(this); }

protected:
    bool eventFilter(QObject * /*watched*/, QEvent *event) override
    {
        if (event->type() == QEvent::Paint && m_button->property(autoClickProperty).toBool()) {
            m_button->setProperty(autoClickProperty, false);
            later(this, [this] { m_button->click(); });
        }
        return false;
    }

private:
    QPushButton *m_button;
};

} // namespace

ContainerEditor::ContainerEditor(const EditorSetup &setup)
    : m_setup(setup), m_isSecret(setup.place.isSecret()), m_layout(column({}, space::s))
{
    setLayout(m_layout);
}

void ContainerEditor::showValue(const json::Value &value)
{
    m_value = value;
    m_wasOmitted = !value.exists();
    sync();
}

void ContainerEditor::commitRemoval(const json::Value &value, const json::Value &seed)
{
    commit(m_wasOmitted && (value.size() == 0 || value == seed) ? json::Value() : value);
}

void ContainerEditor::commit(const json::Value &value)
{
    m_value = value;
    sync();
    emit edited(json::Value(m_value));
}

QList<FieldView *> ContainerEditor::rows() const
{
    QList<FieldView *> views;
    for (const auto &entry : m_rows)
        views += entry.second;
    return views;
}

FieldView *ContainerEditor::rowAt(const json::PathStep &step, bool build)
{
    const std::optional<qsizetype> position = positionOf(step);
    if (position && m_rows.contains(*position))
        return m_rows[*position];
    if (!position || !build)
        return nullptr;
    FieldView *view = this->build(*position);
    placeMoreButton();
    return view;
}

void ContainerEditor::discardRows()
{
    m_layout->setEnabled(false);
    for (const auto &entry : std::exchange(m_rows, {}))
        entry.second->discard();
}

void ContainerEditor::addFooter(QWidget *footer)
{
    m_layout->addWidget(footer);
}

void ContainerEditor::focusRow(const json::PathStep &step)
{
    if (FieldView *view = rowAt(step, true))
        view->takeFocus();
}

FieldPlace ContainerEditor::placeOfRow(qsizetype position) const
{
    FieldPlace place = placeAt(position);
    place.isWithinSecret = m_isSecret;
    return place;
}

void ContainerEditor::sync()
{
    plan();
    const std::map<qsizetype, FieldView *> earlier = std::exchange(m_rows, {});
    std::vector<FieldView *> dropped;
    for (const auto &[oldPosition, view] : earlier) {
        const std::optional<qsizetype> position = positionOf(view->place().path.last());
        if (position && placeAt(*position).role == view->place().role)
            m_rows[*position] = view;
        else
            dropped.push_back(view);
    }
    for (FieldView *view : dropped) {
        m_layout->removeWidget(view);
        view->discard();
    }

    int index = 0;
    for (const auto &[position, view] : m_rows) {
        index += m_layout->itemAt(index)->widget() == m_more ? 1 : 0;
        moveTo(index++, view);
        const FieldPlace place = placeOfRow(position);
        view->display(place, json::find(m_value, place.path.last(1)));
    }
    // Showing a row lays all the others out again, so that is done once for the batch.
    const size_t built = m_rows.size();
    m_layout->setEnabled(false);
    for (qsizetype position = 0; position < std::min(rowCount(), m_wantedRows); ++position) {
        if (!m_rows.contains(position) && m_setup.context.takeRow())
            build(position);
    }
    m_layout->setEnabled(true);
    placeMoreButton();
    if (m_rows.size() > built && isVisible()) {
        for (const QWidget *widget = this; widget && widget->layout(); widget = widget->parentWidget())
            widget->layout()->activate();
    }
}

void ContainerEditor::moveTo(int index, QWidget *widget)
{
    if (const QLayoutItem *there = m_layout->itemAt(index); there && there->widget() == widget)
        return;
    m_layout->removeWidget(widget);
    m_layout->insertWidget(index, widget);
}

FieldView *ContainerEditor::build(qsizetype position)
{
    const FieldPlace place = placeOfRow(position);
    auto *view = new FieldView(m_setup.context, place, json::find(m_value, place.path.last(1)));
    follow(*view);
    if (m_more)
        m_layout->removeWidget(m_more);
    const auto entry = m_rows.emplace(position, view).first;
    m_layout->insertWidget(static_cast<int>(std::distance(m_rows.begin(), entry)), view);
    if (isVisible()) {
        view->resize(width(), view->height());
        view->setVisible(true);
    }
    m_setup.context.noteRebuild();
    return view;
}

/// The button stands in the first gap between the rows that are built.
void ContainerEditor::placeMoreButton()
{
    const qsizetype unbuilt = rowCount() - std::ssize(m_rows);
    if (unbuilt == 0 && !m_more)
        return;
    qsizetype gap = 0;
    while (m_rows.contains(gap))
        ++gap;
    if (!m_more) {
        m_more = quietButton({}, "chevron-down");
        new ClickOnSight(m_more);
        connect(m_more, &QPushButton::clicked, this, [this] {
            const qsizetype first = m_layout->indexOf(m_more);
            const bool hadFocus = m_more->hasFocus();
            m_wantedRows = first + FormContext::rowsPerTurn / 2;
            m_setup.context.startTurn();
            sync();
            if (hadFocus && m_rows.contains(first))
                m_rows[first]->takeFocus();
        });
    }
    moveTo(static_cast<int>(gap), m_more);
    m_more->setText(Tr::tr("Show %L1 more").arg(unbuilt));
    m_more->setVisible(unbuilt > 0);
    // Rows built above one that was asked for would push it out of view.
    m_more->setProperty(autoClickProperty, unbuilt > 0 && gap == std::ssize(m_rows));
    m_more->update();
}

} // namespace mcpdesk::ui

#include "ui/forms/ContainerEditor.h"

#include "app/Async.h"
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

ContainerEditor::ContainerEditor(const EditorSetup &setup) : m_setup(setup), m_layout(column({}, space::s))
{
    setLayout(m_layout);
}

void ContainerEditor::showValue(const json::Value &value)
{
    m_value = value;
    m_wasOmitted = !value.exists();
    sync();
}

void ContainerEditor::commit(const json::Value &value, const json::Value &seed)
{
    m_value = m_wasOmitted && value == seed ? json::Value() : value;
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

void ContainerEditor::addFooter(QWidget *footer)
{
    m_layout->addWidget(footer);
}

void ContainerEditor::focusRow(const json::PathStep &step)
{
    if (FieldView *view = rowAt(step, true))
        view->takeFocus();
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
    if (m_more)
        m_layout->removeWidget(m_more);

    int index = 0;
    for (const auto &[position, view] : m_rows) {
        if (m_layout->itemAt(index++)->widget() != view) {
            m_layout->removeWidget(view);
            m_layout->insertWidget(index - 1, view);
        }
        const FieldPlace place = placeAt(position);
        view->display(place, json::find(m_value, place.path.last(1)));
    }
    for (qsizetype position = 0; position < std::min(rowCount(), m_wantedRows); ++position) {
        if (!m_rows.contains(position) && m_setup.context.takeRow())
            build(position);
    }
    placeMoreButton();
}

FieldView *ContainerEditor::build(qsizetype position)
{
    const FieldPlace place = placeAt(position);
    auto *view = new FieldView(m_setup.context, place, json::find(m_value, place.path.last(1)));
    follow(*view);
    if (m_more)
        m_layout->removeWidget(m_more);
    const auto entry = m_rows.emplace(position, view).first;
    m_layout->insertWidget(static_cast<int>(std::distance(m_rows.begin(), entry)), view);
    if (isVisible())
        view->setVisible(true);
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
            m_wantedRows = first + FormContext::rowsPerTurn;
            m_setup.context.startTurn();
            sync();
            if (hadFocus && m_rows.contains(first))
                m_rows[first]->takeFocus();
        });
    }
    m_layout->removeWidget(m_more);
    m_layout->insertWidget(static_cast<int>(gap), m_more);
    m_more->setText(Tr::tr("Show %L1 more").arg(unbuilt));
    m_more->setVisible(unbuilt > 0);
    // Rows built above one that was asked for would push it out of view.
    m_more->setProperty(autoClickProperty, unbuilt > 0 && gap == std::ssize(m_rows));
    m_more->update();
}

} // namespace mcpdesk::ui

#include "ui/forms/FieldsPane.h"

#include "ui/forms/FieldView.h"
#include "ui/forms/NoteText.h"
#include "ui/widgets/Layout.h"

#include <QApplication>
#include <QScrollBar>
#include <QShortcut>

namespace mcpdesk::ui {
namespace {

void collectTabStops(const QLayout &layout, QWidgetList &stops)
{
    for (int index = 0; index < layout.count(); ++index) {
        QLayoutItem *item = layout.itemAt(index);
        QWidget *widget = item->widget();
        if (widget && (widget->focusPolicy() & Qt::TabFocus))
            stops += widget;
        else if (const QLayout *inner = widget ? widget->layout() : item->layout())
            collectTabStops(*inner, stops);
    }
}

const QWidget *nextTabStop(const QWidget *stop)
{
    const QWidget *next = stop->nextInFocusChain();
    while (next != stop && (!(next->focusPolicy() & Qt::TabFocus) || next->focusProxy()))
        next = next->nextInFocusChain();
    return next;
}

} // namespace

FieldsPane::FieldsPane(FormContext &context) : m_context(context)
{
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setWidgetResizable(true);
    auto *fields = new FormPart;
    fields->setLayout(column({Stretch{}}, 0));
    setWidget(fields);
    widget()->setContentsMargins(0, 0, space::xs, space::s);
    widget()->setAutoFillBackground(false);
    viewport()->setAutoFillBackground(false);

    const auto onKey = [this](QKeyCombination keys, auto action) {
        new QShortcut(QKeySequence(keys), this, this, action, Qt::WidgetWithChildrenShortcut);
    };
    onKey(Qt::CTRL | Qt::Key_Period, [this] { focusedField()->openMenu(); });
    onKey(Qt::ALT | Qt::Key_Up, [this] { moveFocusedItem(-1); });
    onKey(Qt::ALT | Qt::Key_Down, [this] { moveFocusedItem(1); });

    // A field that has just been built has its place only once the layouts have settled.
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget * /*old*/, QWidget *now) {
        m_followsFocus = now && isAncestorOf(now) && !(QApplication::mouseButtons() && now->underMouse());
        if (m_followsFocus)
            scrollToFocus();
    });
    connect(verticalScrollBar(), &QScrollBar::actionTriggered, this, [this] { m_followsFocus = false; });
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, &FieldsPane::scrollToFocus, Qt::QueuedConnection);
}

void FieldsPane::start(const schema::Schema &schema, const json::Value &value)
{
    if (m_root)
        m_root->discard();
    m_context.startTurn();
    m_root = new FieldView(m_context, {.field = schema::Field(schema), .role = FieldPlace::Role::Root}, value);
    connect(m_root, &FieldView::edited, this, &FieldsPane::edited);
    static_cast<QBoxLayout *>(widget()->layout())->insertWidget(0, m_root);
    m_root->setVisible(true);
    verticalScrollBar()->setValue(0);
}

void FieldsPane::showValue(const json::Value &value)
{
    m_context.startTurn();
    m_root->display(m_root->place(), value);
}

void FieldsPane::showReport(const schema::Report &report)
{
    QHash<FieldView *, QStringList> lines;
    QHash<FieldView *, Tone> tones;
    const auto place = [&](const std::vector<schema::Problem> &findings, Tone tone, const QString &pattern) {
        for (schema::Problem finding : findings) {
            FieldView *view = m_root->nearest(finding.path, false);
            if (tones.value(view, tone) != tone)
                continue;
            finding.path = finding.path.sliced(view->place().path.size());
            lines[view] += pattern.arg(finding.toString());
            tones[view] = tone;
        }
    };
    place(report.problems, Tone::Danger, "%1");
    place(report.warnings, Tone::Warning, "%1");
    place(report.unchecked, Tone::Warning, Tr::tr("Not checked. %1"));

    for (FieldView *view : m_root->family()) {
        view->setNote(noteText(lines.value(view)), tones.value(view));
        view->refreshState();
    }
}

void FieldsPane::focusField(const json::Path &path)
{
    m_root->nearest(path, true)->takeFocus();
    m_followsFocus = true;
    scrollToFocus();
}

std::optional<schema::Problem> FieldsPane::unreadable() const
{
    for (const FieldView *view : m_root->family()) {
        if (view->editor() && !view->editor()->unreadable().isEmpty())
            return schema::Problem{view->place().path, "json", view->editor()->unreadable()};
    }
    return std::nullopt;
}

FieldView *FieldsPane::focusedField() const
{
    for (QWidget *widget = focusWidget(); widget; widget = widget->parentWidget()) {
        if (auto *view = qobject_cast<FieldView *>(widget))
            return view;
    }
    return m_root;
}

void FieldsPane::moveFocusedItem(int steps)
{
    for (json::Path path = focusedField()->place().path; !path.isEmpty(); path.removeLast()) {
        if (FieldView *view = m_root->nearest(path, false); view->place().role == FieldPlace::Role::Item) {
            emit view->moveRequested(steps);
            return;
        }
    }
}

void FieldsPane::scrollToFocus()
{
    constexpr int roomForNameAndNote = 2 * rowHeight;
    if (m_followsFocus && widget()->focusWidget())
        ensureWidgetVisible(widget()->focusWidget(), 0, roomForNameAndNote);
}

void FieldsPane::orderTabStops(const QWidget *following)
{
    QWidgetList stops;
    collectTabStops(*widget()->layout(), stops);
    if (following)
        collectTabStops(*following->layout(), stops);
    // setTabOrder() passes over a widget that takes no focus.
    setFocusPolicy(Qt::TabFocus);
    QWidget *previous = this;
    for (QWidget *stop : std::as_const(stops)) {
        // Each call walks the whole chain.
        if (nextTabStop(previous) != stop)
            setTabOrder(previous, stop);
        previous = stop;
    }
    setFocusPolicy(Qt::NoFocus);
}

} // namespace mcpdesk::ui

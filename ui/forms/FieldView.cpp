#include "ui/forms/FieldView.h"

#include "app/json/Preview.h"
#include "ui/forms/ArrayEditor.h"
#include "ui/forms/FieldActions.h"
#include "ui/forms/FieldDescription.h"
#include "ui/forms/FieldHeader.h"
#include "ui/forms/JsonText.h"
#include "ui/forms/LeafEditors.h"
#include "ui/forms/ObjectEditor.h"
#include "ui/forms/QuietComboBox.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QApplication>
#include <QMenu>
#include <QPainter>
#include <algorithm>

namespace mcpdesk::ui {
namespace {

constexpr qsizetype longestTagName = 24;
constexpr qsizetype deepestOpenAtStart = 3;
constexpr qsizetype deepestIndented = 8;
constexpr int fieldIndent = 18;

bool hasRows(EditorKind kind)
{
    return kind == EditorKind::Object || kind == EditorKind::Array;
}

/// Leaves out a title that only respells the key, as generated ones do.
QString descriptionOf(const FieldPlace &place, const schema::Field &variant)
{
    const auto letters = [](QString text) {
        return text.removeIf([](QChar c) { return !c.isLetterOrNumber(); }).toLower();
    };
    const QString title = place.field.title().simplified();
    QString description = variant.description().left(4 * FieldDescription::longestText).simplified();
    if (title.isEmpty() || letters(title) == letters(place.name()))
        return description;
    return description.isEmpty() ? title : QString("%1: %2").arg(title, description);
}

} // namespace

FieldView::FieldView(FormContext &context, const FieldPlace &place, const json::Value &value)
    : m_context(context), m_place(place), m_shape(place.field), m_value(value), m_body(column({}, space::xs))
{
    QVBoxLayout *whole = column({m_body}, 2);
    setLayout(whole);
    if (place.role != FieldPlace::Role::Root) {
        m_header = new FieldHeader(place);
        whole->insertWidget(0, m_header);
        connect(m_header, &FieldHeader::toggled, this, &FieldView::toggle);
        connect(m_header, &FieldHeader::cleared, this, [this] { enter({}); });
        connect(m_header, &FieldHeader::menuRequested, this, &FieldView::openMenu);
        for (const FieldAction &tool : fieldTools(*this))
            m_header->addTool(tool.icon, tool.text, tool.run);
    }
    addPicker();
    m_option = m_shape.optionFor(value, {});
    present();
}

ContainerEditor *FieldView::container() const
{
    return qobject_cast<ContainerEditor *>(m_editor);
}

void FieldView::display(const FieldPlace &place, const json::Value &value)
{
    if (place == m_place && value == m_value)
        return;
    if (place.field != m_place.field) {
        m_shape = FieldShape(place.field);
        m_option.reset();
        m_parked.clear();
        m_editorIsStale = true;
        addPicker();
    }
    m_place = place;
    m_value = value;
    if (const auto option = m_shape.optionFor(value, m_option); std::exchange(m_option, option) != option)
        m_editorIsStale = true;
    present();
}

void FieldView::enter(const json::Value &value)
{
    if (value == m_value)
        present();
    display(m_place, value);
    emit edited(value);
}

void FieldView::takeEdit(const json::Value &value)
{
    const bool retags = m_shape.tag && hasRows(m_kind) && value[*m_shape.tag] != m_value[*m_shape.tag];
    if (retags) {
        enter(value);
        return;
    }
    m_value = value;
    if (m_kind == EditorKind::Json) {
        m_option = m_shape.optionFor(value, m_option);
        if (m_picker)
            m_picker->setCurrentIndex(static_cast<int>(m_option.value_or(-1)));
    }
    refreshState();
    emit edited(value);
}

void FieldView::prefer(EditorKind kind)
{
    m_preferred = kind;
    m_expanded = true;
    present();
    takeFocus();
}

void FieldView::expand()
{
    if (!m_editor && hasRows(m_kind))
        toggle();
}

void FieldView::toggle()
{
    // Closing would drop text that is not yet part of the value.
    if (std::ranges::any_of(family(),
                            [](FieldView *view) { return view->m_editor && !view->m_editor->unreadable().isEmpty(); }))
        return;
    m_expanded = !m_editor;
    m_context.startTurn();
    present();
}

void FieldView::addPicker()
{
    if (m_pickerLine) {
        std::exchange(m_pickerLine, nullptr)->deleteLater();
        m_picker = nullptr;
    }
    if (!m_shape.hasStructure || m_shape.options.size() < 2)
        return;
    const QString path = json::toString(m_place.path);
    m_picker = named(new QuietComboBox, path.isEmpty() ? Tr::tr("Variant") : Tr::tr("Variant of %1").arg(path));
    m_picker->setObjectName(path + "/variant");
    m_picker->setPlaceholderText(Tr::tr("Choose"));
    m_picker->addItems(schema::variantNames(m_shape.options));
    connect(m_picker, &QComboBox::activated, this, &FieldView::pick);
    Label *name = m_shape.tag ? new Label(json::plainPreview(*m_shape.tag, longestTagName), Font::Strong)
                              : new Label(Tr::tr("Variant"), Font::Body, Color::Muted);
    m_pickerLine = widgetOf(row({name->elided(), {m_picker, 1}}));
    m_body->insertWidget(m_description ? 1 : 0, m_pickerLine);
}

void FieldView::pick(qsizetype option)
{
    if (option == m_option && m_value.exists())
        return;
    json::Value next = m_shape.converted(m_value, m_option, option);
    if (m_option)
        m_parked.insert(*m_option, m_value);
    if (const json::Value parked = m_parked.take(option); parked.isObject() && next.isObject()) {
        for (const json::Member &member : parked.members()) {
            if (!m_value[member.name()].exists() || !next[member.name()].exists())
                next.set(member.name(), member.value);
        }
    } else if (parked.exists()) {
        next = parked;
    }
    m_value = next.exists() || !m_place.isRemovable() ? next : json::Value("");
    m_option = option;
    m_expanded = true;
    m_editorIsStale = true;
    m_context.startTurn();
    present();
    emit edited(json::Value(m_value));
}

EditorKind FieldView::wantedKind() const
{
    EditorKind kind = m_shape.editorFor(m_value, m_option, m_place);
    if (m_preferred == EditorKind::Json || (hasRows(kind) && m_place.path.size() >= maxDepth))
        kind = EditorKind::Json;
    else if (m_preferred == EditorKind::Area && kind == EditorKind::Line)
        kind = EditorKind::Area;
    else if ((kind == EditorKind::Area || (kind == EditorKind::Json && m_value.isString())) && m_place.isSecret())
        kind = EditorKind::Line; // Only a line can be masked.
    return kind == EditorKind::Json && !JsonText::canShow(m_value) ? EditorKind::Oversize : kind;
}

/// An optional object stays closed until it is wanted, which is also what ends a recursive schema.
bool FieldView::startsExpanded() const
{
    const schema::Field &variant = m_option ? m_shape.options[*m_option] : m_place.field;
    const bool hasOwnRows = m_kind == EditorKind::Object ? !variant.properties().empty() : variant.tupleSize() > 0;
    return m_place.role == FieldPlace::Role::Root || !hasOwnRows || m_value.isObject() || m_value.isArray() ||
           (m_place.required && !m_value.isNull() && m_place.path.size() <= deepestOpenAtStart);
}

void FieldView::present()
{
    const EditorKind kind = wantedKind();
    m_editorIsStale = std::exchange(m_kind, kind) != kind || m_editorIsStale;
    const bool isOpen = !hasRows(kind) || m_expanded.value_or((m_editor && !m_editorIsStale) || startsExpanded());
    if (std::exchange(m_editorIsStale, false) || isOpen != bool(m_editor))
        replaceEditor(isOpen ? kind : EditorKind::None);

    if (auto *object = qobject_cast<ObjectEditor *>(m_editor); object && m_shape.tag) {
        const json::Value &tagged = m_value[*m_shape.tag];
        const bool pickerShowsTag =
            m_option ? tagged.exists() && tagged == m_shape.tagValue(*m_option) : !tagged.exists();
        object->setHiddenKey(pickerShowsTag ? m_shape.tag : std::nullopt);
    }
    if (m_editor)
        m_editor->showValue(m_value);
    if (m_picker)
        m_picker->setCurrentIndex(static_cast<int>(m_option.value_or(-1)));
    if (m_header) {
        m_header->setExpanded(hasRows(kind) ? std::optional(isOpen) : std::nullopt);
        m_body->setContentsMargins(hasRows(kind) && m_place.path.size() <= deepestIndented ? fieldIndent : 0, 0, 0, 0);
    }
    describe();
    refreshState();
    update();
}

FieldEditor *FieldView::makeEditor(EditorKind kind) const
{
    const bool isUnpicked = kind == EditorKind::Object && !m_option;
    const EditorSetup setup{m_context, m_place, isUnpicked ? std::vector{m_place.field} : m_shape.readers(m_option)};
    switch (kind) {
    case EditorKind::Line:
        return lineEditor(setup);
    case EditorKind::Area:
        return areaEditor(setup);
    case EditorKind::Json:
        return jsonFieldEditor(setup);
    case EditorKind::Oversize:
        return oversizeEditor(setup);
    case EditorKind::Choice:
        return choiceEditor(setup);
    case EditorKind::Object:
        return new ObjectEditor(setup);
    case EditorKind::Array:
        return new ArrayEditor(setup);
    case EditorKind::None:
        break;
    }
    return nullptr;
}

void FieldView::replaceEditor(EditorKind kind)
{
    FieldEditor *old = std::exchange(m_editor, makeEditor(kind));
    const bool isInline = m_place.role != FieldPlace::Role::Property && !m_picker && m_editor && !hasRows(kind);
    if (m_header)
        m_header->setInlineEditor(isInline ? m_editor : nullptr);
    if (m_editor) {
        if (!m_header || !isInline)
            m_body->addWidget(m_editor);
        connect(m_editor, &FieldEditor::edited, this, &FieldView::takeEdit);
        connect(m_editor, &FieldEditor::outgrown, this, &FieldView::enter);
        connect(m_editor, &FieldEditor::readabilityChanged, &m_context, &FormContext::noteRebuild);
        if (isVisible())
            m_editor->show();
    }
    if (old) {
        old->disconnect(this);
        if (old->isAncestorOf(QApplication::focusWidget()))
            takeFocus();
        old->hide();
        if (auto *rows = qobject_cast<ContainerEditor *>(old))
            rows->discardRows();
        m_context.dispose(old);
    }
    m_context.noteRebuild();
}

void FieldView::describe()
{
    if (!m_header)
        return;
    const std::vector<schema::Field> shown = m_shape.readers(m_option);
    QStringList details{schema::typeText(m_shape.variants)};
    for (const schema::Field &variant : shown)
        details += variant.kind() == schema::Kind::Null ? QStringList() : variant.constraints();
    details.removeDuplicates();
    m_header->setDetails(m_place.required, details.join("  ·  ").left(FieldDescription::longestText));

    // What the items of a list are is said once, by the first.
    const bool repeats = m_place.role == FieldPlace::Role::Item && std::get<qsizetype>(m_place.path.last()) > 0;
    const QString text = repeats ? QString() : descriptionOf(m_place, shown.empty() ? m_place.field : shown.front());
    if (!m_description && !text.isEmpty()) {
        m_description = new FieldDescription;
        m_body->insertWidget(0, m_description);
    }
    if (!m_description)
        return;
    m_description->showText(text);
    m_description->setVisible(!text.isEmpty());
}

void FieldView::refreshState()
{
    if (!m_header)
        return;
    QString label = m_editor ? m_editor->valueLabel() : QString();
    if (m_context.isGenerated(m_place.path, m_value))
        label = Tr::tr("generated");
    else if (label.isEmpty() && m_kind == EditorKind::Line && m_shape.options.size() > 1 && m_value.exists())
        label = Tr::tr("as %1").arg(schema::kindName(schema::kindOf(m_value)));
    m_header->setState(m_value, label);
}

void FieldView::setNote(const QString &text, Tone tone)
{
    if (!m_note && text.isEmpty())
        return;
    if (QWidget *input = m_editor ? m_editor->input() : nullptr) {
        setInvalid(input, !text.isEmpty() && tone == Tone::Danger);
        input->setAccessibleDescription(text.isEmpty() ? m_place.field.description() : text);
    }
    if (!m_note) {
        m_note = hint();
        m_note->setObjectName(json::toString(m_place.path) + "/note");
    }
    // A container's note would be lost below its rows.
    const int above = container() ? m_body->indexOf(m_editor) : m_body->count();
    if (const int index = m_body->indexOf(m_note); index < 0 || index != above - 1) {
        m_body->removeWidget(m_note);
        m_body->insertWidget(container() ? m_body->indexOf(m_editor) : -1, m_note);
    }
    m_note->setText(text);
    m_note->setColor(ink(tone));
    m_note->setVisible(!text.isEmpty());
}

FieldView *FieldView::nearest(const json::Path &path, bool build)
{
    FieldView *view = this;
    for (const json::PathStep &step : path) {
        if (build)
            view->expand();
        FieldView *below = view->container() ? view->container()->rowAt(step, build) : nullptr;
        if (!below)
            break;
        view = below;
    }
    return view;
}

QList<FieldView *> FieldView::family()
{
    QList<FieldView *> views{this};
    for (FieldView *view : container() ? container()->rows() : QList<FieldView *>())
        views += view->family();
    return views;
}

void FieldView::takeFocus()
{
    const QList<FieldView *> rows = container() ? container()->rows() : QList<FieldView *>();
    if (m_editor && m_editor->input())
        m_editor->input()->setFocus();
    else if (m_picker)
        m_picker->setFocus();
    else if (!rows.isEmpty())
        rows.first()->takeFocus();
    else if (auto *add = findChild<QWidget *>(json::toString(m_place.path) + "/add"); add && add->isVisibleTo(this))
        add->setFocus();
    else if (m_header && m_header->expander())
        m_header->expander()->setFocus();
}

void FieldView::openMenu()
{
    if (!m_header)
        return;
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const FieldAction &action : fieldActions(*this)) {
        if (action.run)
            menu->addAction(ui::icon(action.icon), action.text, this, action.run);
        else
            menu->addSeparator();
    }
    const QWidget *button = m_header->menuButton();
    menu->popup(button->mapToGlobal(button->rect().bottomRight()) - QPoint(menu->sizeHint().width(), 0));
}

void FieldView::discard()
{
    disconnect(this, &FieldView::edited, nullptr, nullptr);
    hide();
    if (container())
        container()->discardRows();
    m_context.dispose(this);
}

void FieldView::paintEvent(QPaintEvent * /*event*/)
{
    if (!m_header || !container() || m_body->contentsMargins().left() == 0)
        return;
    const int top = m_header->geometry().bottom() + space::xs;
    QPainter(this).fillRect(iconExtent / 2 - 1, top, 1, height() - top, color(Color::Border));
}

} // namespace mcpdesk::ui

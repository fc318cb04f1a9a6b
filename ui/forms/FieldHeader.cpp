#include "ui/forms/FieldHeader.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace mcpdesk::ui {
namespace {

constexpr int fieldButtonExtent = 20;
constexpr int fieldIconExtent = 14;
constexpr int widestFieldName = 200;
constexpr int widestFieldState = 150;

QString stateText(const json::Value &value)
{
    if (!value.exists())
        return Tr::tr("not sent");
    if (value.isNull())
        return "null";
    if (value.is("") || ((value.isArray() || value.isObject()) && value.size() == 0))
        return Tr::tr("empty");
    if (value.isArray())
        return value.size() == 1 ? Tr::tr("1 item") : Tr::tr("%Ln items", nullptr, value.size());
    return Tr::tr("set");
}

} // namespace

FieldHeader::FieldHeader(const FieldPlace &place)
    : m_path(json::toString(place.path)), m_isRemovable(place.isRemovable())
{
    const bool isIndex = std::holds_alternative<qsizetype>(place.path.last());
    m_name =
        (new Label(place.name(), isIndex ? Font::Mono : Font::Strong, isIndex ? Color::Muted : Color::Text))->elided();
    m_name->setMaximumWidth(widestFieldName);
    m_name->setToolTip(plainToolTip(m_path));
    m_details = (new Label({}, Font::Small, Color::Muted))->elided();
    m_details->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_details->setContentsMargins(space::xs, 0, space::s, 0);
    m_state = (new Label({}, Font::Small, Color::Muted))->elided();
    m_state->setMaximumWidth(widestFieldState);
    m_state->setObjectName(m_path + "/state");
    m_line = row({m_name, {m_details, 1}, m_state}, 2);
    setLayout(m_line);

    m_clear = addButton("close", m_isRemovable ? Tr::tr("Remove") : Tr::tr("Do not send"), "/clear");
    m_menu = addButton("more", Tr::tr("More (Ctrl+.)"), "/menu");
    m_line->addWidget(onClick(m_clear, this, &FieldHeader::cleared));
    m_line->addWidget(onClick(m_menu, this, &FieldHeader::menuRequested));
}

/// These are no stops for Tab, which goes from field to field; the field's menu has the same actions.
QToolButton *FieldHeader::addButton(const QString &iconName, const QString &name, const char *suffix)
{
    QToolButton *button = iconButton(iconName, name);
    button->setAccessibleName(QString("%1: %2").arg(m_path, name));
    button->setObjectName(m_path + suffix);
    button->setFocusPolicy(Qt::NoFocus);
    button->setFixedSize(fieldButtonExtent, fieldButtonExtent);
    button->setIconSize({fieldIconExtent, fieldIconExtent});
    return button;
}

void FieldHeader::addTool(const QString &iconName, const QString &name, std::function<void()> run)
{
    QToolButton *button = addButton(iconName, name, "/");
    button->setObjectName(button->objectName() + iconName);
    m_line->insertWidget(m_line->indexOf(m_menu), onClick(button, this, std::move(run)));
}

void FieldHeader::setDetails(bool required, const QString &details)
{
    if (required && !m_star) {
        m_star = named(new Label("*", Font::Strong, Color::Danger), Tr::tr("required"));
        m_line->insertWidget(m_line->indexOf(m_name) + 1, m_star);
    }
    if (m_star)
        m_star->setVisible(required);
    m_details->setText(details);
    m_details->setToolTip(plainToolTip(details));
}

void FieldHeader::setState(const json::Value &value, const QString &label)
{
    const bool isPlainlySet = value.exists() && !value.isNull() && label.isEmpty();
    m_state->setText(label.isEmpty() ? stateText(value) : label);
    m_state->setColor(value.exists() ? Color::Accent : Color::Muted);
    // A row that exists only while it has a value need not say that it has one.
    m_state->setVisible(!(m_isInline && isPlainlySet));
    m_clear->setVisible(value.exists());
}

void FieldHeader::setExpanded(std::optional<bool> expanded)
{
    if (expanded && !m_expander) {
        m_expander = onClick(addButton({}, Tr::tr("Open or close"), "/open"), this, &FieldHeader::toggled);
        m_expander->setFocusPolicy(Qt::TabFocus);
        m_expander->setFixedWidth(iconExtent);
        m_line->insertWidget(0, m_expander);
    }
    if (!m_expander)
        return;
    m_expander->setVisible(expanded.has_value());
    m_expander->setIcon(ui::icon(expanded == true ? "chevron-down" : "chevron-right"));
}

void FieldHeader::setInlineEditor(QWidget *editor)
{
    m_isInline = editor != nullptr;
    m_details->setVisible(!m_isInline);
    m_name->setMaximumWidth(m_isInline ? widestFieldName / 2 : widestFieldName);
    if (!editor)
        return;
    editor->setContentsMargins(space::xs, 0, space::xs, 0);
    m_line->insertWidget(m_line->indexOf(m_details), editor, 1);
}

QWidget *FieldHeader::expander() const
{
    return m_expander;
}

QWidget *FieldHeader::menuButton() const
{
    return m_menu;
}

} // namespace mcpdesk::ui

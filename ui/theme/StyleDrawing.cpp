#include "ui/theme/Paint.h"
#include "ui/theme/Style.h"

#include <QPainter>
#include <QStyleOption>
#include <QWidget>

namespace mcpdesk::ui {
namespace {

bool has(const QStyleOption &option, QStyle::State state)
{
    return option.state.testFlags(state);
}

bool isHovered(const QStyleOption &option)
{
    return has(option, QStyle::State_MouseOver | QStyle::State_Enabled);
}

bool hasKeyboardFocus(const QStyleOption &option)
{
    return has(option, QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
}

Color unlessDisabled(const QStyleOption &option, Color tint)
{
    return has(option, QStyle::State_Enabled) ? tint : Color::Disabled;
}

ButtonLook lookOf(const QWidget *widget)
{
    return static_cast<ButtonLook>(widget ? widget->property(lookProperty).toInt() : 0);
}

bool isFilled(ButtonLook look)
{
    return look == ButtonLook::Primary || look == ButtonLook::Danger;
}

void drawButtonPanel(const QStyleOption &option, QPainter &painter, ButtonLook look)
{
    const bool down = has(option, QStyle::State_Sunken) || has(option, QStyle::State_On);
    if (isFilled(look) && has(option, QStyle::State_Enabled)) {
        const QColor fill = color(look == ButtonLook::Primary ? Color::AccentFill : Color::DangerFill);
        paintBox(painter, option.rect, fill.darker(down ? 125 : isHovered(option) ? 112 : 100));
        if (hasKeyboardFocus(option))
            paintBox(painter, option.rect.adjusted(2, 2, -2, -2), {}, color(Color::OnFill), 4);
        return;
    }
    const bool quiet = look == ButtonLook::Quiet;
    const QColor resting = quiet ? QColor() : color(Color::Surface);
    const QColor outline = quiet ? QColor() : color(Color::ControlBorder);
    paintBox(painter, option.rect,
             down                ? color(Color::Selected)
             : isHovered(option) ? color(Color::Hover)
                                 : resting,
             hasKeyboardFocus(option) ? color(Color::Accent) : outline);
}

void drawButtonLabel(const QStyleOptionButton &button, QPainter &painter, ButtonLook look)
{
    const int gap = button.icon.isNull() || button.text.isEmpty() ? 0 : 6;
    const int iconWidth = button.icon.isNull() ? 0 : iconExtent;
    const int textWidth = button.fontMetrics.size(Qt::TextShowMnemonic, button.text).width();
    QRect rect = button.rect;
    rect.setLeft(rect.left() + qMax(0, (rect.width() - iconWidth - gap - textWidth) / 2));
    button.icon.paint(&painter, QRect(rect.left(), rect.center().y() - 7, iconWidth, iconExtent), Qt::AlignCenter,
                      has(button, QStyle::State_Enabled) ? QIcon::Normal : QIcon::Disabled);
    painter.setPen(color(unlessDisabled(button, isFilled(look) ? Color::OnFill : Color::Text)));
    painter.drawText(rect.adjusted(iconWidth + gap, 0, 0, 0), Qt::AlignVCenter | Qt::TextHideMnemonic, button.text);
}

void drawField(const QStyleOption &option, QPainter &painter, const QWidget *widget, bool filled = true)
{
    const bool invalid = widget && widget->property(invalidProperty).toBool();
    const bool focused = has(option, QStyle::State_HasFocus);
    const Color resting = isHovered(option) ? Color::Disabled : Color::ControlBorder;
    const QColor border = color(invalid ? Color::Danger : focused ? Color::AccentFill : resting);
    const QColor fill = color(has(option, QStyle::State_Enabled) ? Color::Surface : Color::Sunken);
    paintBox(painter, option.rect, filled ? fill : QColor(), border);
    if (focused)
        paintBox(painter, option.rect.adjusted(1, 1, -1, -1), {},
                 QColor(border.red(), border.green(), border.blue(), 70), 5);
}

void drawMark(const QStyleOption &option, QPainter &painter, bool round)
{
    const QRect box = QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {iconExtent, iconExtent}, option.rect);
    const qreal radius = round ? 8 : 4;
    const bool partly = has(option, QStyle::State_NoChange);
    if (!has(option, QStyle::State_On) && !partly) {
        paintBox(painter, box, color(Color::Surface), color(isHovered(option) ? Color::Muted : Color::Disabled),
                 radius);
        return;
    }
    paintBox(painter, box, color(unlessDisabled(option, Color::AccentFill)), {}, radius);
    if (round)
        paintBox(painter, box.adjusted(5, 5, -5, -5), color(Color::OnFill), {}, 3);
    else
        paintIcon(painter, box, partly ? "minus" : "check", Color::OnFill, 12);
}

void drawItemPanel(const QStyleOptionViewItem &item, QPainter &painter, const QWidget *widget)
{
    if (item.backgroundBrush.style() != Qt::NoBrush)
        painter.fillRect(item.rect, item.backgroundBrush);
    const bool selected = has(item, QStyle::State_Selected);
    if (!selected && !isHovered(item))
        return;
    const QColor fill = color(selected ? Color::Selected : Color::Hover);
    if (widget && widget->inherits("QListView"))
        paintBox(painter, item.rect, fill);
    else
        painter.fillRect(item.rect, fill);
}

void drawTab(const QStyleOptionTab &tab, QPainter &painter, const QWidget *widget)
{
    const bool selected = has(tab, QStyle::State_Selected);
    if (widget && widget->property(segmentedProperty).toBool()) {
        if (selected)
            paintBox(painter, tab.rect.adjusted(2, 2, -2, -2), color(isDark() ? Color::ControlBorder : Color::Surface),
                     isDark() ? QColor() : color(Color::Border), 5);
    } else if (selected) {
        paintBox(painter, QRect(tab.rect.left() + 8, tab.rect.bottom() - 1, tab.rect.width() - 16, 2),
                 color(Color::AccentFill), {}, 1);
    }
    if (hasKeyboardFocus(tab))
        paintBox(painter, tab.rect.adjusted(2, 2, -2, -2), {}, color(Color::Accent), 5);
    QRect rect = tab.rect.adjusted(10, 0, 0, 0);
    if (!tab.icon.isNull()) {
        tab.icon.paint(&painter, QRect(rect.left(), rect.center().y() - 7, iconExtent, iconExtent));
        rect.setLeft(rect.left() + iconExtent + 6);
    }
    paintText(painter, rect, tab.text.section('\t', 0, 0), Font::Strong,
              unlessDisabled(tab, selected || isHovered(tab) ? Color::Text : Color::Muted));
    if (tab.text.contains('\t'))
        paintBadge(painter, rect.adjusted(0, 0, -8, 0), tab.text.section('\t', 1), Tone::Neutral, Qt::AlignRight);
}

void drawMenuItem(const QStyleOptionMenuItem &item, QPainter &painter)
{
    const QRect &rect = item.rect;
    if (item.menuItemType == QStyleOptionMenuItem::Separator) {
        if (item.text.isEmpty())
            painter.fillRect(rect.left(), rect.center().y(), rect.width(), 1, color(Color::Border));
        paintText(painter, rect.adjusted(space::s, 0, 0, 0), item.text, Font::SmallStrong, Color::Muted);
        return;
    }
    if (has(item, QStyle::State_Selected | QStyle::State_Enabled))
        paintBox(painter, rect, color(Color::Hover), {}, 4);
    const QRect mark(rect.left() + space::s, rect.center().y() - 7, iconExtent, iconExtent);
    if (item.checkType == QStyleOptionMenuItem::NonExclusive) {
        QStyleOption box;
        box.state = item.state;
        box.rect = mark;
        box.state.setFlag(QStyle::State_On, item.checked);
        drawMark(box, painter, false);
    } else if (item.checked) {
        paintIcon(painter, mark, "check", Color::Accent);
    } else {
        item.icon.paint(&painter, mark, Qt::AlignCenter,
                        has(item, QStyle::State_Enabled) ? QIcon::Normal : QIcon::Disabled);
    }
    const QRect text = rect.adjusted(32, 0, -space::s, 0);
    painter.setPen(color(unlessDisabled(item, Color::Text)));
    painter.drawText(text, Qt::AlignVCenter | Qt::TextHideMnemonic | Qt::TextSingleLine, item.text.section('\t', 0, 0));
    paintText(painter, text, item.text.section('\t', 1), Font::Small, unlessDisabled(item, Color::Muted),
              Qt::AlignRight);
    if (item.menuItemType == QStyleOptionMenuItem::SubMenu)
        paintIcon(painter, rect.adjusted(rect.width() - rowHeight, 0, 0, 0), "chevron-right");
}

void drawProgress(const QStyleOptionProgressBar &bar, QPainter &painter)
{
    QRect track(bar.rect.left(), bar.rect.center().y() - 1, bar.rect.width(), space::xs);
    paintBox(painter, track, color(Color::Hover), {}, 2);
    if (bar.maximum <= bar.minimum)
        return;
    track.setWidth(QStyle::sliderPositionFromValue(bar.minimum, bar.maximum, bar.progress, track.width()));
    paintBox(painter, track, color(Color::AccentFill), {}, 2);
}

void drawHeaderBackground(const QStyleOption &option, QPainter &painter)
{
    painter.fillRect(option.rect, color(Color::Surface));
    painter.fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), color(Color::Border));
}

} // namespace

void Style::drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                          const QWidget *widget) const
{
    const auto arrow = [&](const char *name) {
        paintIcon(*painter, option->rect, name, unlessDisabled(*option, Color::Muted), 12);
    };
    switch (element) {
    case PE_PanelButtonCommand:
        return drawButtonPanel(*option, *painter, lookOf(widget));
    case PE_PanelButtonTool:
        return drawButtonPanel(*option, *painter, ButtonLook::Quiet);
    case PE_PanelLineEdit:
        if (const auto *frame = qstyleoption_cast<const QStyleOptionFrame *>(option); frame && frame->lineWidth > 0)
            drawField(*option, *painter, widget);
        return;
    case PE_Frame:
        if (widget && widget->isWindow())
            return paintBox(*painter, option->rect, color(Color::Surface), color(Color::ControlBorder), 0);
        if (widget && (widget->inherits("QPlainTextEdit") || widget->inherits("QTextEdit")))
            return drawField(*option, *painter, widget);
        [[fallthrough]];
    case PE_FrameGroupBox:
        return paintBox(*painter, option->rect, {}, color(Color::Border));
    case PE_PanelMenu:
    case PE_PanelTipLabel:
        return paintBox(*painter, option->rect, color(Color::Surface), color(Color::ControlBorder), 0);
    case PE_FrameFocusRect:
        if (has(*option, State_KeyboardFocusChange) && widget && !widget->inherits("QPushButton") &&
            !widget->inherits("QToolButton"))
            paintBox(*painter, option->rect, {}, color(Color::Accent), 4);
        return;
    case PE_IndicatorCheckBox:
    case PE_IndicatorItemViewItemCheck:
    case PE_IndicatorRadioButton:
        return drawMark(*option, *painter, element == PE_IndicatorRadioButton);
    case PE_IndicatorBranch:
        if (has(*option, State_Children))
            arrow(has(*option, State_Open) ? "chevron-down" : "chevron-right");
        return;
    case PE_IndicatorArrowDown:
        return arrow("chevron-down");
    case PE_IndicatorArrowUp:
        return arrow("chevron-up");
    case PE_IndicatorArrowLeft:
        return arrow("chevron-left");
    case PE_IndicatorArrowRight:
        return arrow("chevron-right");
    case PE_IndicatorHeaderArrow:
        if (const auto *header = qstyleoption_cast<const QStyleOptionHeader *>(option))
            arrow(header->sortIndicator == QStyleOptionHeader::SortUp ? "chevron-down" : "chevron-up");
        return;
    case PE_PanelItemViewItem:
    case PE_PanelItemViewRow:
        if (const auto *item = qstyleoption_cast<const QStyleOptionViewItem *>(option)) {
            if (element == PE_PanelItemViewRow && item->features.testFlag(QStyleOptionViewItem::Alternate))
                painter->fillRect(item->rect, color(Color::Sunken));
            drawItemPanel(*item, *painter, widget);
        }
        return;
    case PE_FrameMenu:
    case PE_FrameLineEdit:
    case PE_FrameTabWidget:
    case PE_FrameTabBarBase:
    case PE_FrameStatusBarItem:
    case PE_IndicatorTabTear:
    case PE_IndicatorTabTearRight:
    case PE_PanelScrollAreaCorner:
    case PE_PanelMenuBar:
        return;
    default:
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void Style::drawControl(ControlElement element, const QStyleOption *option, QPainter *painter,
                        const QWidget *widget) const
{
    switch (element) {
    case CE_PushButtonLabel: {
        QStyleOptionButton button = *qstyleoption_cast<const QStyleOptionButton *>(option);
        if (button.features.testFlag(QStyleOptionButton::HasMenu))
            button.rect.adjust(0, 0, -12, 0);
        return drawButtonLabel(button, *painter, lookOf(widget));
    }
    case CE_TabBarTab:
        return drawTab(*qstyleoption_cast<const QStyleOptionTab *>(option), *painter, widget);
    case CE_MenuItem:
        return drawMenuItem(*qstyleoption_cast<const QStyleOptionMenuItem *>(option), *painter);
    case CE_MenuBarItem:
        if (has(*option, State_Selected))
            paintBox(*painter, option->rect, color(Color::Border));
        painter->setPen(color(has(*option, State_Selected) ? Color::Text : Color::Muted));
        return painter->drawText(option->rect, Qt::AlignCenter | Qt::TextHideMnemonic,
                                 qstyleoption_cast<const QStyleOptionMenuItem *>(option)->text);
    case CE_MenuBarEmptyArea:
    case CE_MenuEmptyArea:
        return;
    case CE_ProgressBar:
        return drawProgress(*qstyleoption_cast<const QStyleOptionProgressBar *>(option), *painter);
    case CE_Splitter:
        return painter->fillRect(option->rect, color(isHovered(*option) ? Color::AccentFill : Color::Border));
    case CE_HeaderSection:
    case CE_HeaderEmptyArea:
        return drawHeaderBackground(*option, *painter);
    case CE_HeaderLabel: {
        const auto *header = qstyleoption_cast<const QStyleOptionHeader *>(option);
        return paintText(*painter, header->rect, header->text, Font::SmallStrong, Color::Muted,
                         header->textAlignment & Qt::AlignHorizontal_Mask);
    }
    case CE_ItemViewItem: {
        // A selected row is pale, so its text keeps its colour.
        QStyleOptionViewItem item = *qstyleoption_cast<const QStyleOptionViewItem *>(option);
        item.palette.setBrush(QPalette::HighlightedText, item.palette.text());
        return QProxyStyle::drawControl(element, &item, painter, widget);
    }
    default:
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void Style::drawComplexControl(ComplexControl control, const QStyleOptionComplex *option, QPainter *painter,
                               const QWidget *widget) const
{
    const auto part = [&](SubControl which) { return subControlRect(control, option, which, widget); };
    const Color tint = unlessDisabled(*option, Color::Muted);
    switch (control) {
    case CC_ComboBox:
        if (qstyleoption_cast<const QStyleOptionComboBox *>(option)->frame)
            drawField(*option, *painter, widget);
        return paintIcon(*painter, part(SC_ComboBoxArrow), "chevron-down", tint, 12);
    case CC_SpinBox:
        drawField(*option, *painter, widget);
        paintIcon(*painter, part(SC_SpinBoxUp), "chevron-up", tint, 10);
        return paintIcon(*painter, part(SC_SpinBoxDown), "chevron-down", tint, 10);
    case CC_ScrollBar:
        return paintBox(*painter, part(SC_ScrollBarSlider).adjusted(2, 2, -2, -2),
                        color(isHovered(*option) ? Color::Disabled : Color::ControlBorder), {}, 3);
    case CC_ToolButton: {
        // An icon that opens a menu needs no arrow squeezed in beside it.
        QStyleOptionToolButton button = *qstyleoption_cast<const QStyleOptionToolButton *>(option);
        button.features.setFlag(QStyleOptionToolButton::HasMenu, false);
        if (hasKeyboardFocus(button))
            button.state |= State_Raised;
        return QProxyStyle::drawComplexControl(control, &button, painter, widget);
    }
    default:
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

} // namespace mcpdesk::ui

#include "ui/theme/Paint.h"
#include "ui/theme/Style.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QStyleOption>

namespace mcpdesk::ui {
namespace {

constexpr int shortestSlider = 32;

/// A scroll bar is all groove: it has no arrow buttons.
QRect scrollBarPart(const QStyleOptionSlider &bar, QStyle::SubControl part)
{
    const bool across = bar.orientation == Qt::Horizontal;
    const int length = across ? bar.rect.width() : bar.rect.height();
    const qint64 whole = qMax<qint64>(1, qint64{bar.maximum} - bar.minimum + bar.pageStep);
    const int slider = qMin(length, qMax(shortestSlider, static_cast<int>(qint64{length} * bar.pageStep / whole)));
    const int start =
        QStyle::sliderPositionFromValue(bar.minimum, bar.maximum, bar.sliderPosition, length - slider, bar.upsideDown);
    const auto span = [&](int from, int size) {
        return across ? QRect(from, 0, size, bar.rect.height()) : QRect(0, from, bar.rect.width(), size);
    };
    switch (part) {
    case QStyle::SC_ScrollBarGroove:
        return span(0, length);
    case QStyle::SC_ScrollBarSlider:
        return span(start, slider);
    case QStyle::SC_ScrollBarSubPage:
        return span(0, start);
    case QStyle::SC_ScrollBarAddPage:
        return span(start + slider, length - start - slider);
    default:
        return {};
    }
}

/// Qt's own file dialog, for desktops without one, sizes its columns for a style with narrower margins.
void polishFileDialog(const QWidget &dialog)
{
    auto *header = dialog.findChild<QHeaderView *>();
    if (!header || header->count() == 0)
        return;
    header->setStretchLastSection(false);
    header->setResizeContentsPrecision(0);
    header->setSectionResizeMode(QHeaderView::ResizeToContents);
    header->setSectionResizeMode(0, QHeaderView::Stretch);
    auto *buttons = dialog.findChild<QDialogButtonBox *>();
    for (QAbstractButton *button : buttons->buttons()) {
        if (buttons->buttonRole(button) == QDialogButtonBox::AcceptRole)
            button->setProperty(lookProperty, static_cast<int>(ButtonLook::Primary));
    }
}

/// A narrow box still lists its choices in full.
QRect comboPopup(const QComboBox &combo, QRect rect)
{
    constexpr int mostMeasured = 100;
    constexpr int widest = 480;
    for (int index = 0; index < qMin(combo.count(), mostMeasured); ++index)
        rect.setWidth(
            qMax(rect.width(),
                 qMin(widest, combo.fontMetrics().horizontalAdvance(combo.itemText(index).left(widest / 2)) + 32)));
    return rect;
}

} // namespace

Style::Style() : QProxyStyle("Fusion") {}

void Style::polish(QWidget *widget)
{
    QProxyStyle::polish(widget);
    if (auto *view = qobject_cast<QAbstractItemView *>(widget)) {
        view->viewport()->setAttribute(Qt::WA_Hover);
        view->setTabKeyNavigation(false);
    }
    if (auto *header = qobject_cast<QHeaderView *>(widget)) {
        header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
        header->setHighlightSections(false);
    }
    if (widget->inherits("QFileDialog"))
        polishFileDialog(*widget);
    if (widget->inherits("QLineEdit"))
        widget->setAttribute(Qt::WA_Hover);
}

int Style::pixelMetric(PixelMetric metric, const QStyleOption *option, const QWidget *widget) const
{
    switch (metric) {
    case PM_ButtonShiftHorizontal:
    case PM_ButtonShiftVertical:
    case PM_ButtonDefaultIndicator:
    case PM_TabBarTabShiftVertical:
    case PM_TabBarTabOverlap:
    case PM_TabBarBaseOverlap:
    case PM_MenuBarItemSpacing:
    case PM_MenuBarPanelWidth:
    case PM_MenuBarHMargin:
        return 0;
    case PM_SplitterWidth:
    case PM_MenuPanelWidth:
        return 1;
    case PM_DefaultFrameWidth:
        return widget && widget->inherits("QAbstractScrollArea") ? 3 : 1;
    case PM_MenuHMargin:
    case PM_MenuVMargin:
    case PM_MenuBarVMargin:
    case PM_ToolTipLabelFrameWidth:
        return space::xs;
    case PM_FocusFrameHMargin:
        return widget && widget->inherits("QAbstractItemView") ? 5 : 2;
    case PM_HeaderMargin:
        return 6;
    case PM_LayoutHorizontalSpacing:
    case PM_LayoutVerticalSpacing:
    case PM_CheckBoxLabelSpacing:
    case PM_RadioButtonLabelSpacing:
        return space::s;
    case PM_ScrollBarExtent:
        return 10;
    case PM_IndicatorWidth:
    case PM_IndicatorHeight:
    case PM_ExclusiveIndicatorWidth:
    case PM_ExclusiveIndicatorHeight:
    case PM_SmallIconSize:
    case PM_ButtonIconSize:
    case PM_TabBarIconSize:
    case PM_ListViewIconSize:
    case PM_TreeViewIndentation:
    case PM_MenuButtonIndicator:
        return iconExtent;
    case PM_HeaderDefaultSectionSizeVertical:
        return rowHeight;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int Style::styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget, QStyleHintReturn *data) const
{
    switch (hint) {
    case SH_ComboBox_Popup:
    case SH_ComboBox_AllowWheelScrolling:
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText:
    case SH_UnderlineShortcut:
    case SH_ItemView_ActivateItemOnSingleClick:
    case SH_ItemView_ChangeHighlightOnFocus:
        return 0;
    case SH_ItemView_ShowDecorationSelected:
        return 1;
    case SH_Table_GridLineColor:
        return static_cast<int>(color(Color::Border).rgba());
    default:
        return QProxyStyle::styleHint(hint, option, widget, data);
    }
}

QIcon Style::standardIcon(StandardPixmap which, const QStyleOption *option, const QWidget *widget) const
{
    switch (which) {
    case SP_LineEditClearButton:
        return icon("close");
    case SP_ArrowLeft:
        return icon("chevron-left");
    case SP_ArrowRight:
        return icon("chevron-right");
    case SP_ArrowBack:
    case SP_FileDialogBack:
        return icon("arrow-left");
    case SP_ArrowForward:
        return icon("arrow-right");
    case SP_FileDialogToParent:
        return icon("arrow-up");
    case SP_FileDialogNewFolder:
        return icon("plus");
    case SP_FileDialogListView:
        return icon("list");
    case SP_FileDialogDetailedView:
        return icon("table");
    case SP_DirIcon:
    case SP_DirHomeIcon:
    case SP_DirLinkIcon:
        return icon("folder", Color::Accent);
    case SP_FileIcon:
    case SP_FileLinkIcon:
        return icon("file");
    case SP_ComputerIcon:
    case SP_DriveHDIcon:
        return icon("server");
    case SP_MessageBoxWarning:
        return icon("warning", Color::Warning);
    default:
        return QProxyStyle::standardIcon(which, option, widget);
    }
}

QSize Style::sizeFromContents(ContentsType type, const QStyleOption *option, const QSize &contents,
                              const QWidget *widget) const
{
    switch (type) {
    case CT_PushButton: {
        const auto *button = qstyleoption_cast<const QStyleOptionButton *>(option);
        return {contents.width() + (button && !button->icon.isNull() ? 22 : 24), controlHeight};
    }
    case CT_ToolButton:
        return (contents + QSize(space::s, 0)).expandedTo({rowHeight, rowHeight});
    case CT_LineEdit:
        return {contents.width() + 12, controlHeight};
    case CT_ComboBox:
    case CT_SpinBox:
        return {contents.width() + 40, controlHeight};
    case CT_TabBarTab: {
        const auto *tab = qstyleoption_cast<const QStyleOptionTab *>(option);
        const bool segmented = widget && widget->property(segmentedProperty).toBool();
        // What follows a tab character is a count, drawn as a badge.
        const int count = tab->text.contains('\t') ? badgeSize(tab->text.section('\t', 1)).width() + space::xs : 0;
        const int text = QFontMetrics(font(Font::Strong)).horizontalAdvance(tab->text.section('\t', 0, 0)) + count;
        const int extras = (tab->icon.isNull() ? 0 : iconExtent + 6) + qMax(0, tab->rightButtonSize.width());
        return {text + extras + 20, segmented ? controlHeight : 36};
    }
    case CT_MenuItem: {
        const auto *item = qstyleoption_cast<const QStyleOptionMenuItem *>(option);
        const bool line = item->menuItemType == QStyleOptionMenuItem::Separator && item->text.isEmpty();
        return {contents.width() + 80, line ? 9 : controlHeight};
    }
    case CT_MenuBarItem:
        return {contents.width() + 10, rowHeight};
    case CT_ProgressBar:
        return {contents.width(), space::xs};
    case CT_HeaderSection:
        return {QProxyStyle::sizeFromContents(type, option, contents, widget).width(), rowHeight + 2};
    case CT_ItemViewItem:
        return QProxyStyle::sizeFromContents(type, option, contents, widget).expandedTo({0, rowHeight});
    default:
        return QProxyStyle::sizeFromContents(type, option, contents, widget);
    }
}

QRect Style::subElementRect(SubElement element, const QStyleOption *option, const QWidget *widget) const
{
    if (element == SE_LineEditContents) {
        const auto *frame = qstyleoption_cast<const QStyleOptionFrame *>(option);
        if (frame && frame->lineWidth > 0)
            return option->rect.adjusted(6, 1, -6, -1);
    }
    return QProxyStyle::subElementRect(element, option, widget);
}

QRect Style::subControlRect(ComplexControl control, const QStyleOptionComplex *option, SubControl part,
                            const QWidget *widget) const
{
    const QRect &rect = option->rect;
    if (control == CC_ComboBox && part == SC_ComboBoxEditField)
        return rect.adjusted(6, 1, -rowHeight, -1);
    if (control == CC_ComboBox && part == SC_ComboBoxArrow)
        return rect.adjusted(rect.width() - rowHeight - 2, 0, -2, 0);
    if (const auto *combo = qobject_cast<const QComboBox *>(widget);
        combo && control == CC_ComboBox && part == SC_ComboBoxListBoxPopup)
        return comboPopup(*combo, rect);
    if (control == CC_SpinBox && part == SC_SpinBoxEditField)
        return rect.adjusted(6, 1, -20, -1);
    if (control == CC_ScrollBar)
        return scrollBarPart(*qstyleoption_cast<const QStyleOptionSlider *>(option), part);
    return QProxyStyle::subControlRect(control, option, part, widget);
}

} // namespace mcpdesk::ui

#include "ui/shell/Sidebar.h"

#include "ui/shell/Connector.h"
#include "ui/shell/Menus.h"
#include "ui/shell/WindowState.h"
#include "ui/shell/Workspace.h"
#include "ui/theme/Paint.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/Lists.h"

#include <QMenuBar>
#include <QPainter>
#include <QStyledItemDelegate>

namespace mcpdesk::ui {
namespace {

class ServerDelegate : public QStyledItemDelegate {
public:
    ServerDelegate(Workspace &workspace, QObject *parent) : QStyledItemDelegate(parent), m_workspace(workspace) {}

    QSize sizeHint(const QStyleOptionViewItem & /*option*/, const QModelIndex & /*index*/) const override
    {
        return {0, 46};
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        const Workspace::Entry &entry = m_workspace.entries().at(index.row());
        QStyleOptionViewItem box = option;
        box.rect.adjust(0, 1, 0, -1);
        if (option.state.testFlag(QStyle::State_Selected)) {
            paintBox(*painter, box.rect, color(isDark() ? Color::Hover : Color::Surface), color(Color::Border));
            box.state &= ~(QStyle::State_Selected | QStyle::State_MouseOver);
        }
        paintRow(*painter, box);
        const QRect top = box.rect.adjusted(26, 4, -space::s, -20);
        paintDot(*painter, QRect(box.rect.left() + 2, top.top(), rowHeight, top.height()),
                 statusOf(entry.session).tone);
        paintText(*painter, top, entry.server.name, Font::Strong);
        QString address = entry.server.shownAddress();
        address = address.mid(address.indexOf(':') + (entry.server.isStdio() ? 1 : 3));
        // Two addresses often differ only at their ends.
        address = QFontMetrics(font(Font::Small)).elidedText(address.left(1000), Qt::ElideMiddle, top.width());
        paintText(*painter, top.translated(0, 17), address, Font::Small, Color::Muted);
    }

private:
    Workspace &m_workspace;
};

/// Looks like a search box, and opens the palette.
class PaletteButton : public QPushButton {
public:
    explicit PaletteButton(QAction *action)
        : QPushButton(Tr::tr("Search")), m_keys(action->shortcut().toString(QKeySequence::NativeText))
    {
        connect(this, &QPushButton::clicked, action, &QAction::trigger);
    }

protected:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        QPainter painter(this);
        const bool focused = hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange);
        paintBox(painter, rect(), color(underMouse() ? Color::Surface : Color::Sunken),
                 color(focused ? Color::Accent : Color::Border));
        paintIcon(painter, QRect(2, 0, rowHeight, height()), "search", Color::Muted, 14);
        paintText(painter, rect().adjusted(26, 0, 0, 0), text(), Font::Body, Color::Muted);
        paintText(painter, rect().adjusted(0, 0, -space::s, 0), m_keys, Font::SmallStrong, Color::Muted,
                  Qt::AlignRight);
    }

private:
    QString m_keys;
};

QToolButton *buttonFor(QAction *action, const QString &iconName)
{
    QToolButton *button = onClick(iconButton(iconName, action->iconText()), action, &QAction::trigger);
    if (!action->shortcut().isEmpty())
        button->setToolTip(action->iconText() + "  " + action->shortcut().toString(QKeySequence::NativeText));
    return button;
}

} // namespace

Sidebar::Sidebar(Workspace &workspace, Menus &menus, WindowState &state)
    : m_workspace(workspace),
      m_state(state),
      m_list(flatList(Tr::tr("Servers"))),
      m_content(widgetOf(buildContent(menus))),
      m_rail(widgetOf(padded(column({buttonFor(menus.shared().sidebar, "panel-left"),
                                     buttonFor(menus.shared().palette, "search"), Stretch{}}),
                             space::xs, space::m)))
{
    m_list->setModel(&workspace);
    m_list->setItemDelegate(new ServerDelegate(workspace, this));
    m_list->setContextMenuPolicy(Qt::CustomContextMenu);
    // The selection marks the server on screen, so the arrow keys move only the focus.
    m_list->setSelectionMode(QAbstractItemView::NoSelection);
    m_content->setFixedWidth(232);
    setLayout(row({m_content, m_rail}, 0));
    setOpen(!state["sidebar"].isFalse());

    const auto choose = [this](const QModelIndex &index) { emit chosen(index.data().toString(), true); };
    connect(m_list, &QListView::clicked, this, choose);
    connect(m_list, &QListView::activated, this, choose);
    connect(m_list, &QWidget::customContextMenuRequested, this, [this, &menus](QPoint point) {
        if (const QModelIndex index = m_list->indexAt(point); index.isValid()) {
            emit chosen(index.data().toString(), false);
            menus.serverMenu()->popup(m_list->viewport()->mapToGlobal(point));
        }
    });
}

QLayout *Sidebar::buildContent(Menus &menus)
{
    const Menus::Shared &shared = menus.shared();
    return padded(
        column({row({Gap{2}, new IconLabel("mcpdesk", Color::Text, 20), Gap{space::xs}, {menus.bar(), 1}}, 0),
                new PaletteButton(shared.palette),
                Gap{space::xs},
                row({Gap{space::s}, caption(Tr::tr("Servers")), Stretch{}, buttonFor(shared.addServer, "plus")}, 0),
                {m_list, 1},
                row({onClick(quietButton(Tr::tr("Settings"), "settings"), shared.settings, &QAction::trigger),
                     Stretch{}, buttonFor(shared.shortcuts, "keyboard"), buttonFor(shared.switchTheme, "moon")},
                    2)},
               space::xs),
        space::s, 10);
}

void Sidebar::setCurrent(const QString &name)
{
    m_list->selectionModel()->setCurrentIndex(m_workspace.index(m_workspace.rowOf(name)),
                                              QItemSelectionModel::ClearAndSelect);
}

void Sidebar::toggle()
{
    setOpen(m_content->isHidden());
    m_state.set("sidebar", m_rail->isHidden());
}

void Sidebar::setOpen(bool open)
{
    m_content->setVisible(open);
    m_rail->setVisible(!open);
}

} // namespace mcpdesk::ui

#pragma once

#include "ui/theme/Theme.h"

#include <QBoxLayout>
#include <QScrollArea>
#include <QSplitter>

namespace mcpdesk::ui {

/// Takes the room that is left.
struct Stretch {};
/// A fixed distance.
struct Gap {
    int pixels;
};

/// One entry of a row or column.
struct LayoutItem {
    LayoutItem(QWidget *widget, int stretch = 0) : widget(widget), stretch(stretch) {}
    LayoutItem(QLayout *layout, int stretch = 0) : layout(layout), stretch(stretch) {}
    LayoutItem(Stretch /*unused*/) : stretch(1) {}
    LayoutItem(Gap gap) : gap(gap.pixels) {}

    QWidget *widget = nullptr;
    QLayout *layout = nullptr;
    int stretch = 0;
    int gap = 0;
};

/// `column({title, row({{filter, 1}, button}), {list, 1}})`: the number beside an entry is its stretch.
QHBoxLayout *row(std::initializer_list<LayoutItem> items, int spacing = space::s);
QVBoxLayout *column(std::initializer_list<LayoutItem> items, int spacing = space::s);

template <class Layout> Layout *padded(Layout *layout, int across = space::m, int down = -1)
{
    layout->setContentsMargins(across, down < 0 ? across : down, across, down < 0 ? across : down);
    return layout;
}

QWidget *widgetOf(QLayout *layout);
/// A hairline; Qt::Horizontal lies between the entries of a column.
QWidget *divider(Qt::Orientation orientation = Qt::Horizontal);
/// A frameless area that scrolls `content`.
QScrollArea *scrolling(QWidget *content);
/// Keeps `content` at a readable width, in the middle of a wide page.
QWidget *centered(QWidget *content, int width = 720);
/// A splitter whose sizes the window saves and restores under `name`.
QSplitter *splitter(const QString &name, Qt::Orientation orientation, const QList<QWidget *> &panes,
                    const QList<int> &sizes);
/// Deletes all that a layout holds, from the event loop.
void clearLayout(QLayout *layout);

/// Margins around a notice at the top of a page, which come and go with the notice.
class Strip : public QWidget {
    Q_OBJECT

public:
    explicit Strip(QWidget *notice);

protected:
    bool eventFilter(QObject *notice, QEvent *event) override;
};

/// A rounded, bordered box around a layout.
class Card : public QWidget {
    Q_OBJECT

public:
    explicit Card(QLayout *content = nullptr, Color fill = Color::Surface);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    Color m_fill;
};

} // namespace mcpdesk::ui

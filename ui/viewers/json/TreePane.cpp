#include "ui/viewers/json/TreePane.h"

#include "ui/viewers/FindBar.h"
#include "ui/viewers/LatestJob.h"
#include "ui/viewers/ValueStyle.h"
#include "ui/viewers/json/JsonTreeModel.h"
#include "ui/widgets/Controls.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QTreeView>

namespace mcpdesk::ui {
namespace {

/// The asterisk would open every row below the current one, however many there are.
class BoundedTreeView : public QTreeView {
protected:
    void keyPressEvent(QKeyEvent *event) override
    {
        if (event->key() == Qt::Key_Asterisk)
            expand(currentIndex());
        else
            QTreeView::keyPressEvent(event);
    }
};

} // namespace

TreePane::TreePane(const json::Value &value)
    : m_model(new JsonTreeModel(this)),
      m_tree(named(new BoundedTreeView, Tr::tr("Tree"))),
      m_findBar(new FindBar(m_tree, Tr::tr("Find keys and values"))),
      m_searching(new LatestJob(this))
{
    m_model->setValue(value);
    m_tree->setModel(m_model);
    m_tree->setFrameShape(QFrame::NoFrame);
    m_tree->setUniformRowHeights(true);
    m_tree->setHeaderHidden(true);
    m_tree->setIndentation(space::m);
    m_tree->setColumnWidth(JsonTreeModel::KeyColumn, 0);
    build(m_tree, m_findBar);

    connect(m_tree, &QTreeView::expanded, this, &TreePane::fitKeys);
    connect(m_findBar, &FindBar::changed, this, &TreePane::search);
    connect(m_findBar, &FindBar::stepped, this, [this](bool backwards) { showMatch(m_match + (backwards ? -1 : 1)); });
    fitKeys({});
    openFirstRows();
}

ValuePane::Picked TreePane::pickedAt(const QModelIndex &index) const
{
    return {m_model->pathAt(index), m_model->isRange(index) ? json::Value() : m_model->valueAt(index)};
}

/// Opens rows level by level while all still fit on about two screens. A lone list opens whatever its length.
void TreePane::openFirstRows()
{
    constexpr int rowBudget = 40;
    int rows = m_model->rowCount();
    bool openedAny = false;
    QList<QModelIndex> open{QModelIndex()};
    for (qsizetype next = 0; next < open.size(); ++next) {
        const QModelIndex parent = open[next];
        for (int row = 0; row < m_model->rowCount(parent); ++row) {
            const QModelIndex child = m_model->index(row, JsonTreeModel::KeyColumn, parent);
            const int children = m_model->rowCount(child);
            const bool leads = (row == 0 && m_model->isRange(child)) || (!openedAny && rows < rowBudget / 4);
            if (children == 0 || (!leads && rows + children > rowBudget))
                continue;
            m_tree->expand(child);
            open += child;
            rows += children;
            openedAny = true;
        }
    }
}

/// Widens the column of keys for the rows under `parent`.
void TreePane::fitKeys(const QModelIndex &parent)
{
    constexpr qsizetype longestKey = 28;
    int depth = 1;
    for (QModelIndex above = parent; above.isValid(); above = above.parent())
        ++depth;
    qsizetype length = 0;
    for (int row = 0; row < m_model->rowCount(parent); ++row)
        length = std::max(length, m_model->index(row, JsonTreeModel::KeyColumn, parent).data().toString().size());
    const int width = depth * m_tree->indentation() + space::m +
                      m_tree->fontMetrics().horizontalAdvance(QString(std::min(length, longestKey), u'0'));
    m_tree->setColumnWidth(JsonTreeModel::KeyColumn, std::max(width, m_tree->columnWidth(JsonTreeModel::KeyColumn)));
}

void TreePane::search(const QString &text)
{
    const auto work = [text, value = m_model->value()] {
        return text.isEmpty() ? std::vector<json::Search::Position>() : json::Search(text).positions(value, maxMatches);
    };
    m_searching->run(workSize(m_model->value()), work, [this](std::vector<json::Search::Position> matches) {
        m_matches = std::move(matches);
        showMatch(0);
    });
}

void TreePane::showMatch(qsizetype number)
{
    const qsizetype count = std::ssize(m_matches);
    if (count == 0) {
        m_findBar->setStatus(m_findBar->text().isEmpty() ? QString() : Tr::tr("No match"));
        return;
    }
    m_match = (number + count) % count;
    m_findBar->setStatus((count == maxMatches ? Tr::tr("%1 of %2+") : Tr::tr("%1 of %2"))
                             .arg(QLocale().toString(m_match + 1), QLocale().toString(count)));
    const QModelIndex index = m_model->indexAt(m_matches[m_match]);
    m_tree->scrollTo(index, QAbstractItemView::PositionAtCenter);
    m_tree->setCurrentIndex(index);
}

} // namespace mcpdesk::ui

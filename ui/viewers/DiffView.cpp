#include "ui/viewers/DiffView.h"

#include "app/mcp/ResultData.h"
#include "ui/viewers/ItemViews.h"
#include "ui/viewers/LatestJob.h"
#include "ui/viewers/TextView.h"
#include "ui/viewers/ValueStyle.h"
#include "ui/viewers/json/DiffModel.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

#include <QTableView>

namespace mcpdesk::ui {
namespace {

/// The end of a path says most.
class PathDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem *option, const QModelIndex &index) const override
    {
        QStyledItemDelegate::initStyleOption(option, index);
        option->textElideMode = Qt::ElideLeft;
    }
};

/// A text block that only repeats the structured content would show each difference twice.
json::Value comparableResult(const json::Value &result)
{
    json::Value parsed = mcp::withTextParsed(result);
    const json::Value data = parsed["structuredContent"];
    const json::Value content = parsed["content"];
    if (data.exists() && content.size() == 1 &&
        content.at(0) == json::Value::object({{"type", "text"}, {"text", data}}))
        parsed.set("content", json::Value::array());
    return parsed;
}

} // namespace

DiffView::DiffView(QWidget *parent)
    : QWidget(parent),
      m_model(new DiffModel(this)),
      m_summary(new Label({}, Font::Small, Color::Muted)),
      m_comparing(new LatestJob(this))
{
    QTableView *table = plainTable(Tr::tr("Differences"), m_model, {76, 0, 0, 0});
    table->setItemDelegateForColumn(DiffModel::PathColumn, new PathDelegate(table));
    auto *before = named(new TextView, Tr::tr("Value before"));
    auto *after = named(new TextView, Tr::tr("Value after"));
    const auto boxed = [](TextView *side) {
        side->fitHeight(6);
        return new Card(padded(column({side, Stretch{}}, 0), space::xs, 0), Color::Sunken);
    };
    QWidget *sides = widgetOf(row({{boxed(before), 1}, {boxed(after), 1}}, space::xs));
    sides->hide();
    m_state = new StateView(widgetOf(column({{table, 1}, sides, padded(row({m_summary}), space::xs)}, 2)));
    setLayout(column({m_state}));

    connect(m_model, &QAbstractItemModel::modelReset, sides, &QWidget::hide);
    connect(table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [=, this](const QModelIndex &row) {
        sides->setVisible(row.isValid());
        if (!row.isValid())
            return;
        before->setJson(m_model->at(row.row()).before);
        after->setJson(m_model->at(row.row()).after);
    });
}

void DiffView::compare(const Side &before, const Side &after)
{
    start(before, after, [](const json::Value &value) { return value; });
}

void DiffView::compareResults(const Side &before, const Side &after)
{
    start(before, after, comparableResult);
}

void DiffView::start(const Side &before, const Side &after, json::Value (*prepare)(const json::Value &))
{
    m_state->showLoading(Tr::tr("Comparing…"));
    const auto work = [=] { return json::diff(prepare(before.value), prepare(after.value)); };
    m_comparing->run(
        workSize(before.value) + workSize(after.value), work, [=, this](std::vector<json::Difference> found) {
            m_model->setDifferences(std::move(found), before.title, after.title);
            const int count = m_model->rowCount();
            m_summary->setText(count == 1 ? Tr::tr("1 difference") : Tr::tr("%Ln differences", nullptr, count));
            if (count > 0)
                m_state->showContent();
            else
                m_state->showEmpty(
                    "check-circle", Tr::tr("No differences"),
                    Tr::tr("Both hold the same values. Key order and the spelling of numbers are not compared."));
        });
}

} // namespace mcpdesk::ui

#include "ui/viewers/JsonView.h"

#include "ui/viewers/LatestJob.h"
#include "ui/viewers/PaneStack.h"
#include "ui/viewers/TextView.h"
#include "ui/viewers/ValueStyle.h"
#include "ui/viewers/json/TablePane.h"
#include "ui/viewers/json/TreePane.h"
#include "ui/widgets/Layout.h"

namespace mcpdesk::ui {

JsonView::JsonView(QWidget *parent)
    : QWidget(parent), m_panes(new PaneStack(Tr::tr("View as"))), m_findingTables(new LatestJob(this))
{
    setLayout(column({m_panes}));
}

void JsonView::setValue(const json::Value &value)
{
    m_value = value;
    m_panes->setPanes({{Tr::tr("Tree"), [value] { return new TreePane(value); }},
                       {Tr::tr("Text"), [value] { return TextView::ofJson(value); }}});
    m_findingTables->run(
        workSize(value), [value] { return json::findTables(value); },
        [this](const std::vector<json::Table> &tables) {
            if (!tables.empty())
                m_panes->insertPane(1, {Tr::tr("Table"), [tables] { return new TablePane(tables); }});
        });
}

} // namespace mcpdesk::ui

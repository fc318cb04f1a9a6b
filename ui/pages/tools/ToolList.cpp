#include "ui/pages/tools/ToolList.h"

#include "app/base/Async.h"
#include "app/checks/catalog/LastVisit.h"
#include "ui/theme/Paint.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/Lists.h"
#include "ui/widgets/StateView.h"

#include <QListView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace mcpdesk::ui {
namespace {

/// The filter reads this much of each description.
constexpr qsizetype searchedDescription = 600;

class ToolDelegate : public QStyledItemDelegate {
public:
    explicit ToolDelegate(ToolModel *model) : QStyledItemDelegate(model), m_model(model) {}

    QSize sizeHint(const QStyleOptionViewItem & /*option*/, const QModelIndex & /*index*/) const override
    {
        return {0, 42};
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        const mcp::Tool tool = m_model->tool(index.row());
        paintRow(*painter, option);
        const QRect text = option.rect.adjusted(space::s, 3, -6, -3);
        QRect top(text.topLeft(), QSize(text.width(), 20));
        const EffectLook look =
            tool.flaw().isEmpty() ? effectLook(tool) : EffectLook{Tr::tr("malformed"), Tone::Danger};
        top.setRight(paintBadge(*painter, top, look.text, look.tone, Qt::AlignRight).left() - space::xs);
        paintText(*painter, top, tool.name(), Font::MonoStrong);
        const QString summary = tool.description().left(200).remove("**").remove('`').simplified();
        QRect bottom = text.adjusted(0, 19, 0, 0);
        if (const EffectLook change = m_model->changeLook(index.row()); !change.text.isEmpty())
            bottom.setRight(paintBadge(*painter, bottom, change.text, change.tone, Qt::AlignRight).left() - space::xs);
        paintText(*painter, bottom, summary.isEmpty() ? tool.title() : summary, Font::Small, Color::Muted);
    }

private:
    ToolModel *m_model;
};

} // namespace

EffectLook effectLook(const mcp::Tool &tool)
{
    switch (tool.effect()) {
    case mcp::Tool::Effect::Read:
        return {Tr::tr("read"), Tone::Success};
    case mcp::Tool::Effect::Write:
        return {Tr::tr("write"), Tone::Warning};
    case mcp::Tool::Effect::Destructive:
        break;
    }
    return {Tr::tr("destructive"), Tone::Danger};
}

QList<ToolModel::Haystack> ToolModel::haystacksOf(const json::Value &entries)
{
    QList<Haystack> haystacks;
    haystacks.reserve(entries.size());
    for (const json::Value &entry : entries.items()) {
        const mcp::Tool tool{entry};
        const QString rest = tool.title() + '\n' + tool.description().left(searchedDescription);
        haystacks.append({tool.name().toLower().toUtf8(), rest.toLower().toUtf8()});
    }
    return haystacks;
}

void ToolModel::setTools(const json::Value &entries)
{
    constexpr qsizetype bytesPerTool = 1024;
    m_entries = entries;
    m_haystacks.clear();
    setFilter(m_filter);
    m_indexing = std::make_unique<QObject>();
    bySize(
        entries.size() * bytesPerTool, m_indexing.get(), [entries] { return haystacksOf(entries); },
        [this](QList<Haystack> haystacks) {
            m_haystacks = std::move(haystacks);
            if (!m_filter.isEmpty())
                setFilter(m_filter);
        });
}

void ToolModel::setFilter(const QString &filter)
{
    m_filter = filter;
    QByteArrayList words = filter.simplified().toLower().toUtf8().split(' ');
    words.removeAll(QByteArray(""));

    beginResetModel();
    m_shown.clear();
    QList<qsizetype> byDescription;
    for (qsizetype index = 0; index < m_entries.size(); ++index) {
        // Until a large catalog is indexed, only its names are read.
        const Haystack haystack = words.isEmpty() || !m_haystacks.isEmpty()
                                      ? m_haystacks.value(index)
                                      : Haystack{m_entries.at(index)["name"].toUtf8().toLower(), {}};
        const auto inName = [&](const QByteArray &word) { return haystack.name.contains(word); };
        const auto anywhere = [&](const QByteArray &word) { return inName(word) || haystack.rest.contains(word); };
        if (std::ranges::all_of(words, inName))
            m_shown.append(index);
        else if (std::ranges::all_of(words, anywhere))
            byDescription.append(index);
    }
    m_shown += byDescription;
    endResetModel();
}

mcp::Tool ToolModel::tool(int row) const
{
    return {m_entries.at(m_shown.at(row))};
}

EffectLook ToolModel::changeLook(int row) const
{
    const QList<EffectLook> looks{{},
                                  {Tr::tr("new"), Tone::Accent},
                                  {Tr::tr("changed"), Tone::Accent},
                                  {Tr::tr("breaking change"), Tone::Danger}};
    return looks.at(static_cast<int>(m_lastVisit.mark(tool(row).name())));
}

int ToolModel::rowOf(const QString &name) const
{
    const QByteArray wanted = name.toUtf8();
    const auto found = std::ranges::find_if(m_shown, [&](qsizetype index) {
        return m_entries.at(index)["name"].is({wanted.constData(), static_cast<size_t>(wanted.size())});
    });
    return found == m_shown.end() ? -1 : static_cast<int>(found - m_shown.begin());
}

int ToolModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_shown.size());
}

QVariant ToolModel::data(const QModelIndex &index, int role) const
{
    switch (role) {
    case Qt::DisplayRole:
        return tool(index.row()).name();
    case Qt::AccessibleDescriptionRole:
        return (effectLook(tool(index.row())).text + ' ' + changeLook(index.row()).text).trimmed();
    case Qt::ToolTipRole:
        return plainToolTip(tool(index.row()).name() + '\n' + tool(index.row()).description());
    default:
        return {};
    }
}

ToolList::ToolList(const checks::LastVisit &lastVisit, QWidget *besideFilter)
    : m_model(new ToolModel(lastVisit, this)),
      m_filter(searchBox(Tr::tr("Filter tools"))),
      m_view(flatList(Tr::tr("Tools"))),
      m_states(new StateView(m_view))
{
    m_view->setModel(m_model);
    m_view->setItemDelegate(new ToolDelegate(m_model));
    m_filter->installEventFilter(this);
    setLayout(padded(column({row({{m_filter, 1}, besideFilter}, space::xs), {m_states, 1}}), space::s));
    layout()->setContentsMargins(space::s, space::s, space::s, 0);

    connect(m_filter, &QLineEdit::textChanged, m_model, &ToolModel::setFilter);
    connect(m_model, &QAbstractItemModel::modelReset, this, &ToolList::applyFilter);
    connect(m_filter, &QLineEdit::returnPressed, this, [this] {
        if (m_model->rowCount() == 0)
            return;
        if (!m_view->currentIndex().isValid())
            m_view->setCurrentIndex(m_model->index(0));
        emit entered();
    });
    connect(&lastVisit, &checks::LastVisit::changed, this, [this] { m_view->viewport()->update(); });
    connect(m_view, &QListView::activated, this, &ToolList::entered);
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection &now) {
        if (now.isEmpty())
            return;
        const mcp::Tool tool = m_model->tool(now.first().top());
        if (std::exchange(m_current, tool.name()) != tool.name())
            emit chosen(tool);
    });
}

void ToolList::setTools(const json::Value &entries)
{
    m_model->setTools(entries);
}

void ToolList::setCurrent(const QString &name)
{
    m_current = name;
    if (m_model->rowOf(name) < 0)
        m_filter->clear();
    applyFilter();
}

void ToolList::applyFilter()
{
    if (m_model->rowCount() > 0)
        m_states->showContent();
    else if (m_states->currentIndex() == 0)
        m_states->showEmpty("search", Tr::tr("No tool matches"), Tr::tr("The filter reads names and descriptions."));
    m_view->setCurrentIndex(m_model->index(m_model->rowOf(m_current)));
}

bool ToolList::eventFilter(QObject * /*watched*/, QEvent *event)
{
    return steerList(*m_view, *event);
}

} // namespace mcpdesk::ui

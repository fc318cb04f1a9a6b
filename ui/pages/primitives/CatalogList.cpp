#include "ui/pages/primitives/CatalogList.h"

#include "app/desk/Session.h"
#include "app/json/Preview.h"
#include "app/json/Search.h"
#include "ui/theme/Paint.h"
#include "ui/viewers/LatestJob.h"
#include "ui/viewers/ValueStyle.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/Lists.h"
#include "ui/widgets/StateView.h"

#include <QStyledItemDelegate>

namespace mcpdesk::ui {
namespace {

const json::Value &catalogKeyValue(const json::Value &entry)
{
    return entry["uri"].isString()           ? entry["uri"]
           : entry["uriTemplate"].isString() ? entry["uriTemplate"]
                                             : entry["name"];
}

/// A skill keeps its name and description in its frontmatter.
const json::Value &catalogFacts(const json::Value &entry)
{
    return !entry["name"].exists() && entry["frontmatter"].isObject() ? entry["frontmatter"] : entry;
}

class CatalogDelegate : public QStyledItemDelegate {
public:
    CatalogDelegate(CatalogModel *model, const std::function<QString(const json::Value &)> &badge)
        : QStyledItemDelegate(model), m_model(model), m_badge(badge)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem & /*option*/, const QModelIndex & /*index*/) const override
    {
        return {0, 42};
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        const json::Value &entry = m_model->at(index.row());
        paintRow(*painter, option);
        const QRect text = option.rect.adjusted(space::s, 3, -6, -3);
        QRect top(text.topLeft(), QSize(text.width(), 20));
        if (const QString badge = m_badge ? m_badge(entry) : QString(); !badge.isEmpty())
            top.setRight(paintBadge(*painter, top, badge, Tone::Accent, Qt::AlignRight).left() - space::xs);
        const json::Value &facts = catalogFacts(entry);
        paintText(*painter, top, json::plainPreview(facts["name"], cellLength), Font::MonoStrong);
        const bool addressed = facts["uri"].exists() || facts["uriTemplate"].exists();
        paintText(*painter, text.adjusted(0, 19, 0, 0),
                  json::plainPreview(addressed ? catalogKeyValue(entry) : facts["description"], cellLength),
                  Font::Small, Color::Muted);
    }

private:
    CatalogModel *m_model;
    const std::function<QString(const json::Value &)> &m_badge;
};

} // namespace

QString catalogKey(const json::Value &entry)
{
    return catalogKeyValue(entry).toString();
}

QString catalogTitle(const json::Value &entry)
{
    return json::plainPreview(entry["title"].isString() ? entry["title"] : catalogFacts(entry)["name"], cellLength);
}

CatalogModel::CatalogModel(QObject *parent) : QAbstractListModel(parent), m_filtering(new LatestJob(this)) {}

void CatalogModel::setEntries(const QList<json::Value> &lists, const QString &filter)
{
    const auto work = [lists, filter] {
        const json::Search search(filter);
        std::vector<json::Value> shown;
        for (const json::Value &list : lists) {
            std::ranges::copy_if(list.items(), std::back_inserter(shown), [&](const json::Value &entry) {
                return filter.isEmpty() || search.matchesValues(entry);
            });
        }
        return shown;
    };
    const qsizetype size = filter.isEmpty() ? 0 : workSize(json::Value::array({lists.begin(), lists.end()}));
    m_filtering->run(size, work, [this](std::vector<json::Value> shown) {
        beginResetModel();
        m_shown = std::move(shown);
        endResetModel();
    });
}

int CatalogModel::rowOf(const QString &key) const
{
    if (key.isEmpty())
        return -1;
    const auto found = std::ranges::find_if(
        m_shown, [utf8 = key.toStdString()](const json::Value &entry) { return catalogKeyValue(entry).is(utf8); });
    return found == m_shown.end() ? -1 : found - m_shown.begin();
}

int CatalogModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : std::ssize(m_shown);
}

QVariant CatalogModel::data(const QModelIndex &index, int role) const
{
    if (index.isValid() && role == Qt::DisplayRole)
        return json::plainPreview(catalogFacts(at(index.row()))["name"], cellLength);
    if (index.isValid() && role == Qt::ToolTipRole)
        return plainToolTip(catalogKey(at(index.row())) + u'\n' +
                            catalogFacts(at(index.row()))["description"].toString());
    return {};
}

CatalogList::CatalogList(desk::Session &session, QList<mcp::ListKind> kinds, const Wording &wording)
    : m_session(session),
      m_kinds(std::move(kinds)),
      m_none(wording.none),
      m_model(new CatalogModel(this)),
      m_filter(searchBox(wording.filter)),
      m_view(flatList(wording.name)),
      m_banner(new Banner),
      m_states(new StateView(m_view))
{
    m_view->setModel(m_model);
    m_view->setItemDelegate(new CatalogDelegate(m_model, m_badge));
    m_filter->installEventFilter(this);
    QToolButton *reload = onClick(iconButton("refresh", wording.reload), this, [this] { load(true); });
    setLayout(column({row({{m_filter, 1}, reload}, space::xs), m_banner, {m_states, 1}}));
    layout()->setContentsMargins(space::s, space::s, space::s, 0);
    setMinimumWidth(180);

    connect(m_filter, &QLineEdit::textChanged, this, &CatalogList::showEntries);
    connect(m_model, &QAbstractItemModel::modelReset, this, &CatalogList::showState);
    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection &now) {
        const json::Value entry = now.isEmpty() ? json::Value() : m_model->at(now.first().top());
        if (entry.exists() && std::exchange(m_current, catalogKey(entry)) != catalogKey(entry))
            emit chosen(entry);
    });
    connect(&session, &desk::Session::stateChanged, this, [this] { load(false); });
    connect(&session, &desk::Session::listChanged, this, [this](mcp::ListKind kind) {
        if (m_kinds.contains(kind))
            load(false);
    });
    load(false);
}

void CatalogList::setCurrent(const QString &key)
{
    m_current = key;
    m_view->setCurrentIndex(m_model->index(m_model->rowOf(key)));
}

void CatalogList::setBadges(std::function<QString(const json::Value &)> badge)
{
    m_badge = std::move(badge);
}

void CatalogList::repaintRows()
{
    m_view->viewport()->update();
}

bool CatalogList::eventFilter(QObject * /*watched*/, QEvent *event)
{
    return steerList(*m_view, *event);
}

void CatalogList::load(bool anew)
{
    if (m_session.state() != desk::Session::State::Open)
        return;
    m_banner->hide();
    QObject *work = m_model->rowCount() == 0 ? m_states->startWork(Tr::tr("Loading…"), [this] { load(true); })
                                             : m_banner->startWork(Tr::tr("Loading…"));
    const auto take = [this, troubled = std::make_shared<bool>()](const Result<mcp::Listing> &listing) {
        if (!listing && listing.error().kind != Error::Kind::Cancelled)
            m_banner->showError(listing.error(), [this] { load(true); });
        else if (listing && !listing->warnings.isEmpty())
            m_banner->showNotice(Tone::Warning, Tr::tr("The list has a problem"), listing->warnings.join(u'\n'));
        *troubled =
            *troubled || (listing ? !listing->warnings.isEmpty() : listing.error().kind != Error::Kind::Cancelled);
        if (--m_loading <= 0 && !*troubled)
            m_banner->hide();
        // The session keeps the list only after it has told its callers.
        later(this, [this] { showEntries(); });
    };
    m_loading = m_kinds.size();
    for (const mcp::ListKind kind : std::as_const(m_kinds))
        m_session.list(kind, work, take, anew ? desk::Session::Freshness::Reload : desk::Session::Freshness::Cached);
}

void CatalogList::showEntries()
{
    QList<json::Value> lists;
    for (const mcp::ListKind kind : std::as_const(m_kinds)) {
        if (const auto &listing = m_session.listed(kind))
            lists.append(listing->entries);
    }
    m_model->setEntries(lists, m_filter->text());
}

void CatalogList::showState()
{
    if (m_model->rowCount() > 0)
        m_states->showContent();
    else if (!m_filter->text().isEmpty())
        m_states->showEmpty("search", Tr::tr("Nothing matches"));
    else if (m_loading <= 0)
        m_states->showEmpty("inbox", m_banner->isHidden() ? m_none : Tr::tr("Nothing to show"));
    setCurrent(m_current);
    if (const int row = m_current.isEmpty() ? 0 : m_view->currentIndex().row(); row >= 0 && row < m_model->rowCount())
        emit refreshed(m_model->at(row));
}

} // namespace mcpdesk::ui

#include "app/checks/catalog/LastVisit.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"

namespace mcpdesk::checks {

LastVisit &LastVisit::of(desk::Session &session)
{
    auto *existing = session.findChild<LastVisit *>(QString(), Qt::FindDirectChildrenOnly);
    return existing ? *existing : *new LastVisit(session);
}

LastVisit::LastVisit(desk::Session &session) : QObject(&session), m_session(session)
{
    // Queued, so that a large catalog gets on screen before this takes a processor from it.
    connect(
        &session, &desk::Session::listFetched, this,
        [this](mcp::ListKind kind) {
            if (kind == mcp::ListKind::Tools)
                compare();
        },
        Qt::QueuedConnection);
    compare();
}

void LastVisit::compare()
{
    const std::optional<mcp::Listing> &listing = m_session.listed(mcp::ListKind::Tools);
    if (!listing)
        return;
    delete std::exchange(m_comparing, new QObject(this));
    if (!m_before) {
        m_session.desk().notes().read(m_session.server(), store::Notes::Topic::Catalog, "tools", m_comparing,
                                      [this](const Result<json::Value> &tools) {
                                          m_before = tools.value_or(json::Value());
                                          later(this, [this] { compare(); });
                                      });
        return;
    }
    const auto work = [before = *m_before, listed = listing->entries, redactor = m_session.desk().sharedRedactor()] {
        const json::Value tools = redactor->redact(listed);
        return std::pair(tools,
                         tools == before ? QList<CatalogChange>() : diffCatalogs({.tools = before}, {.tools = tools}));
    };
    inBackground(m_comparing, work, [this](const auto &compared) { take(compared.first, compared.second); });
}

void LastVisit::take(const json::Value &tools, const QList<CatalogChange> &changes)
{
    const bool isNews = !m_before->exists() || !changes.isEmpty() || !m_changes.isEmpty();
    if (!isNews)
        return;
    m_session.desk().notes().write(m_session.server(), store::Notes::Topic::Catalog, "tools", tools);
    if (!m_before->exists())
        m_before = tools;
    m_changes = changes;
    m_marks.clear();
    for (const CatalogChange &change : changes) {
        const Mark own = change.breaking                             ? Mark::Breaking
                         : change.kind == CatalogChange::Kind::Added ? Mark::New
                                                                     : Mark::Changed;
        m_marks.insert(change.name, std::max(own, mark(change.name)));
    }
    emit changed();
}

} // namespace mcpdesk::checks

#include "app/mcp/Catalog.h"

#include "app/mcp/Client.h"
#include "app/mcp/Headers.h"

#include <QSet>

namespace mcpdesk::mcp {
namespace {

struct ListMethod {
    const char *method;
    const char *member;
};

ListMethod listMethod(ListKind kind)
{
    constexpr std::array<ListMethod, 5> methods{{{"tools/list", "tools"},
                                                 {"resources/list", "resources"},
                                                 {"resources/templates/list", "resourceTemplates"},
                                                 {"prompts/list", "prompts"},
                                                 {"skills/list", "skills"}}};
    return methods.at(static_cast<size_t>(kind));
}

/// The specification has a client over HTTP leave out a tool whose header annotations are invalid.
Listing withoutUnsendableTools(Listing listing)
{
    std::vector<json::Value> kept;
    for (const json::Value &definition : listing.entries.items()) {
        const Tool tool{definition};
        if (const QString flaw = headerAnnotationFlaw(tool.inputSchema()); flaw.isEmpty())
            kept.push_back(definition);
        else
            listing.warnings += Tr::tr("The tool %1 was left out. %2").arg(tool.name(), flaw);
    }
    listing.entries = json::Value::array(std::move(kept));
    return listing;
}

class Pager : public QObject {
public:
    Pager(Client &client, ListKind kind, QObject *context, Callback<Listing> done)
        : QObject(context),
          m_client(&client),
          m_kind(kind),
          m_done(std::move(done)),
          m_checksHeaders(kind == ListKind::Tools && client.info().isModern() &&
                          client.info().carrier != ServerInfo::Carrier::Stdio)
    {
        ask({});
    }

private:
    void ask(const json::Value &cursor)
    {
        m_cursorIsEmpty = cursor.is("");
        if (!m_client) {
            finish(fail(connectionClosed()));
            return;
        }
        m_client->request({.method = listMethod(m_kind).method,
                           .params = json::Value::object({{"cursor", cursor}}),
                           .step = Step::Catalog,
                           .repeatable = true,
                           .acceptsErrors = true},
                          this, [this](const Result<Reply> &reply) {
                              if (!reply)
                                  finish(fail(reply.error()));
                              else if (reply->error.exists())
                                  takeRefusal(*reply);
                              else
                                  takePage(*reply);
                          });
    }

    void takeRefusal(const Reply &reply)
    {
        if (reply.errorCode() == MethodNotFound && m_cursors.isEmpty()) {
            finish(Listing());
        } else if (m_cursorIsEmpty && m_restarted && m_client) {
            emit m_client->tolerated({.fault = net::Fault::EmptyCursor, .exchange = reply.exchange});
            complete();
        } else if ((reply.errorCode() == InvalidParams || m_cursorIsEmpty) && !m_cursors.isEmpty() &&
                   !std::exchange(m_restarted, true)) {
            // The list may have changed under its cursor, and an empty one is a cursor like any other.
            m_listing = {};
            m_cursors.clear();
            m_bytes = 0;
            ask({});
        } else {
            finish(fail(reply.successful(Step::Catalog).error()));
        }
    }

    void takePage(const Reply &reply)
    {
        const auto [method, member] = listMethod(m_kind);
        const bool isNull = reply.result[member].isNull();
        if (isNull && m_client)
            emit m_client->tolerated({.fault = net::Fault::ListNull, .exchange = reply.exchange});
        const json::Value entries = isNull ? json::Value::array() : reply.result[member];
        const json::Value &cursor = reply.result["nextCursor"];
        if (!entries.isArray()) {
            refuse(reply, Tr::tr("The result of %1 has no array named %2.").arg(method, member));
            return;
        }
        if (m_listing.entries.size() + entries.size() > maxListEntries || m_cursors.size() == maxPages) {
            refuse(reply, Tr::tr("The list has more than %1 entries or %2 pages.").arg(maxListEntries).arg(maxPages));
            return;
        }
        m_bytes += reply.raw.size();
        if (m_bytes > net::maxMessageBytes) {
            refuse(reply, Tr::tr("The pages of the list add up to more than %1 MiB.").arg(net::maxMessageBytes >> 20));
            return;
        }
        const bool last = !cursor.exists() || cursor.isNull();
        const bool loops = !last && m_cursors.contains(json::print(cursor));
        add(entries, loops);
        const std::chrono::milliseconds freshFor(std::max<qint64>(0, reply.result["ttlMs"].toInteger().value_or(0)));
        m_listing.freshFor = m_cursors.isEmpty() ? freshFor : std::min(freshFor, m_listing.freshFor);
        if (loops)
            m_listing.warnings += Tr::tr("The server repeated a page's cursor, so the list may be incomplete.");
        if (last || loops) {
            complete();
            return;
        }
        m_cursors += json::print(cursor);
        ask(cursor);
    }

    /// The page that closes a loop is often one already seen.
    void add(const json::Value &entries, bool mayRepeat)
    {
        if (m_cursors.isEmpty()) {
            m_listing.entries = entries;
            return;
        }
        QSet<QByteArray> seen;
        for (const json::Value &entry : m_listing.entries.items().first(mayRepeat ? m_listing.entries.size() : 0))
            seen += json::print(entry);
        for (const json::Value &entry : entries.items()) {
            if (!mayRepeat || !seen.contains(json::print(entry)))
                m_listing.entries.append(entry);
        }
    }

    void complete()
    {
        if (!m_checksHeaders) {
            finish(m_listing);
            return;
        }
        bySize(
            m_bytes, this, [listing = m_listing] { return withoutUnsendableTools(listing); },
            [this](const Listing &listing) { finish(listing); });
    }

    void refuse(const Reply &reply, const QString &cause)
    {
        finish(fail({.kind = Error::Kind::Protocol,
                     .step = Step::Catalog,
                     .cause = cause,
                     .advice = Tr::tr("Look at the exchange, and tell the server's maker."),
                     .exchange = reply.exchange}));
    }

    void finish(Result<Listing> outcome)
    {
        deleteLater();
        deliver(parent(), std::move(m_done), std::move(outcome));
    }

    QPointer<Client> m_client;
    ListKind m_kind;
    Callback<Listing> m_done;
    bool m_checksHeaders;
    bool m_restarted = false;
    bool m_cursorIsEmpty = false;
    Listing m_listing;
    QSet<QByteArray> m_cursors;
    qsizetype m_bytes = 0;
};

} // namespace

QString Tool::title() const
{
    return (definition["title"].isString() ? definition["title"] : definition["annotations"]["title"]).toString();
}

Tool::Effect Tool::effect() const
{
    const json::Value &annotations = definition["annotations"];
    if (annotations["readOnlyHint"].isTrue())
        return Effect::Read;
    return annotations["destructiveHint"].isTrue() ? Effect::Destructive : Effect::Write;
}

QString Tool::flaw() const
{
    if (definition["name"].spelling().empty() || !definition["name"].isString())
        return Tr::tr("The tool has no name.");
    if (!inputSchema().isObject())
        return Tr::tr("The tool has no input schema.");
    return {};
}

Tool Listing::tool(const QString &name) const
{
    const QByteArray utf8 = name.toUtf8();
    const std::string_view wanted(utf8.constData(), utf8.size());
    const auto found =
        std::ranges::find_if(entries.items(), [wanted](const json::Value &entry) { return entry["name"].is(wanted); });
    return {found == entries.items().end() ? json::Value() : *found};
}

QStringList Listing::names() const
{
    QStringList names;
    for (const json::Value &entry : entries.items())
        names += entry["name"].toString();
    return names;
}

void fetchList(Client &client, ListKind kind, QObject *context, Callback<Listing> done)
{
    new Pager(client, kind, context, std::move(done));
}

} // namespace mcpdesk::mcp

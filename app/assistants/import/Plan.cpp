#include "app/assistants/import/Plan.h"

#include "app/base/Async.h"
#include "app/store/ServerList.h"

#include <QRegularExpression>
#include <QSet>

namespace mcpdesk::assistants {

namespace {

using PlanState = FoundServer::State;
/// What tells two servers at one place apart.
using Credentials = QHash<QString, QString>;

QString placeOfServer(const store::Server &server)
{
    return server.shownAddress() + '\n' + server.workingFolder;
}

bool asksForInput(const QString &value)
{
    return value.contains(u"${input:");
}

Credentials credentialsOf(const store::Server &server)
{
    Credentials all{
        {"address", server.address()}, {"client", server.oauth.clientId}, {"client secret", server.oauth.clientSecret}};
    for (const store::Setting &header : server.headers)
        all.insert("header " + header.name.toLower(), header.value);
    for (const store::Setting &variable : server.environment)
        all.insert("variable " + variable.name, variable.value);
    all.removeIf([](const auto &item) { return item.value().isEmpty(); });
    return all;
}

/// A server that is saved, or is about to be.
struct KnownServer {
    QString name;
    Credentials credentials;
    PlanState stateOfTwin;

    bool covers(const Credentials &wanted) const
    {
        return std::all_of(wanted.keyValueBegin(), wanted.keyValueEnd(), [this](const auto &item) {
            // The user may since have filled in what the entry asks for.
            return credentials.contains(item.first) &&
                   (asksForInput(item.second) || credentials.value(item.first) == item.second);
        });
    }
};

/// The known servers that share a name and a place.
class AlikeServers {
public:
    void add(const store::Server &server, PlanState stateOfTwin)
    {
        const KnownServer known{server.name, credentialsOf(server), stateOfTwin};
        (server.unreadSecrets.isEmpty() ? m_read : m_unread) += known;
        for (const auto &[key, value] : known.credentials.asKeyValueRange())
            m_holders[{key, value}] += known;
    }

    bool isEmpty() const { return m_read.isEmpty() && m_unread.isEmpty(); }

    std::optional<KnownServer> twinOf(const store::Server &server) const
    {
        const Credentials wanted = credentialsOf(server);
        // Only those with its rarest value are compared, so that many keys for one URL cost no more than many URLs.
        QList<KnownServer> candidates = m_read;
        for (const auto &[key, value] : wanted.asKeyValueRange()) {
            const QList<KnownServer> holders = m_holders.value({key, value});
            if (!asksForInput(value) && holders.size() < candidates.size())
                candidates = holders;
        }
        for (const KnownServer &known : std::as_const(candidates)) {
            if (known.covers(wanted))
                return known;
        }
        return m_unread.isEmpty() ? std::nullopt : std::optional(m_unread.first());
    }

private:
    QList<KnownServer> m_read;
    QList<KnownServer> m_unread; ///< Their secrets are not known, so any may be the twin.
    QHash<std::pair<QString, QString>, QList<KnownServer>> m_holders;
};

/// The saved server that an assistant reaches through MCP Desk itself with this entry, if any.
QString bridgedServer(const store::Server &server, const QSet<QString> &savedNames)
{
    const QStringList &words = server.command;
    const bool isBridge =
        words.value(0).contains(u"mcpdesk-cli") && QStringList{"proxy", "tap"}.contains(words.value(1));
    return isBridge && savedNames.contains(words.value(2)) ? words.value(2) : QString();
}

} // namespace

QList<FoundServer> planImport(QList<FoundServer> found, const QList<store::Server> &saved)
{
    static const QRegularExpression numberAtEnd(R"(-\d+\z)");
    // By the name that was wanted, and the place.
    QHash<std::pair<QString, QString>, AlikeServers> known;
    const auto remember = [&known](const store::Server &server, const QString &place, PlanState stateOfTwin) {
        known[{server.name, place}].add(server, stateOfTwin);
        if (const QString unnumbered = QString(server.name).remove(numberAtEnd); unnumbered != server.name)
            known[{unnumbered, place}].add(server, stateOfTwin);
    };
    QSet<QString> savedNames;
    for (const store::Server &server : saved) {
        savedNames += server.name;
        remember(server, placeOfServer(server), PlanState::AlreadySaved);
    }
    QSet<QString> names = savedNames;
    QHash<QString, int> lastNumbers;
    for (FoundServer &entry : found) {
        if (entry.state != PlanState::New)
            continue;
        if (const QString bridged = bridgedServer(entry.server, savedNames); !bridged.isEmpty()) {
            entry.state = PlanState::AlreadySaved;
            entry.notes += Tr::tr("It leads through MCP Desk to the saved server %1.").arg(bridged);
            continue;
        }
        const QString wanted = entry.server.name;
        const QString place = placeOfServer(entry.server);
        const AlikeServers &alike = known[{wanted, place}];
        if (const std::optional<KnownServer> twin = alike.twinOf(entry.server)) {
            entry.server.name = twin->name;
            entry.state = twin->stateOfTwin;
            continue;
        }
        while (names.contains(entry.server.name))
            entry.server.name = wanted + '-' + QString::number(++lastNumbers[wanted] + 1);
        if (entry.server.name != wanted) {
            entry.notes += alike.isEmpty()
                               ? Tr::tr("Another server has the name %1.").arg(wanted)
                               : Tr::tr("%1 has this address too, with other keys or variables.").arg(wanted);
        }
        names += entry.server.name;
        remember(entry.server, place, PlanState::Repeated);
    }
    return found;
}

void planImport(store::ServerList &list, const QList<FoundServer> &found, QObject *context,
                Callback<QList<FoundServer>> done)
{
    const Result<QList<store::Server>> saved = list.servers();
    if (!saved)
        return deliver(context, std::move(done), Result<QList<FoundServer>>(fail(saved.error())));
    QSet<QString> places;
    for (const FoundServer &entry : found)
        places += placeOfServer(entry.server);
    QList<store::Server> alike;
    QList<store::Server> others;
    for (const store::Server &server : *saved)
        (places.contains(placeOfServer(server)) ? alike : others) += server;
    list.readAllSecrets(alike, context, [found, others, context, done](const QList<store::Server> &read) {
        inBackground(context, [found, all = read + others] { return planImport(found, all); }, done);
    });
}

void importServers(store::ServerList &list, QList<FoundServer> planned, QObject *context,
                   std::function<void(const QList<FoundServer> &)> done)
{
    QList<store::Server> servers;
    for (const FoundServer &entry : std::as_const(planned)) {
        if (entry.state == PlanState::New)
            servers += entry.server;
    }
    list.addAll(servers, context, [planned, done = std::move(done)](const QList<Result<>> &outcomes) mutable {
        qsizetype next = 0;
        for (FoundServer &entry : planned) {
            if (entry.state != PlanState::New)
                continue;
            const Result<> &added = outcomes.at(next++);
            entry.state = added ? PlanState::Imported : PlanState::Failed;
            entry.problem = added ? QString() : (added.error().cause + ' ' + added.error().advice).trimmed();
        }
        done(planned);
    });
}

} // namespace mcpdesk::assistants

#include "app/diagnose/bundle/Gather.h"

#include "app/desk/Desk.h"
#include "app/diagnose/bundle/Recording.h"
#include "app/diagnose/doctor/Doctor.h"
#include "app/net/Address.h"

#include <QSysInfo>

namespace mcpdesk::diagnose {

namespace {

class Gathering : public QObject {
public:
    Gathering(desk::Desk &desk, const std::optional<store::Server> &server, QObject *context, Callback<Bundle> done)
        : QObject(context), m_desk(desk), m_label(server ? server->label() : QString()), m_done(std::move(done))
    {
        if (server && !server->name.isEmpty())
            m_named = server;
        m_bundle.created = QDateTime::currentDateTimeUtc();
        m_bundle.versions = json::Value::object(
            {{"MCP Desk", MCPDESK_VERSION}, {"Qt", qVersion()}, {QSysInfo::productType(), QSysInfo::productVersion()}});
    }

    void readCalls();

private:
    using Calls = QList<store::HistoryEntry>;

    void search(store::HistoryQuery query, std::function<void(const Calls &)> next);
    void readOwnCalls(const Calls &named);
    void readTraffic();
    void dropOthersTraffic();
    void takeNextServer();
    void addCheckup(const QString &label, const Checkup &checkup);
    void finish(const Result<Bundle> &outcome);

    desk::Desk &m_desk;
    QString m_label;
    Callback<Bundle> m_done;
    std::optional<store::Server> m_named;
    QDateTime m_othersUntil = QDateTime::fromMSecsSinceEpoch(0);
    Bundle m_bundle;
    QStringList m_serversLeft;
};

void Gathering::search(store::HistoryQuery query, std::function<void(const Calls &)> next)
{
    query.limit = maxBundleCalls;
    query.withResults = true;
    m_desk.history().search(query, this, [this, next = std::move(next)](const Result<Calls> &calls) {
        if (calls)
            next(*calls);
        else
            finish(fail(calls.error()));
    });
}

void Gathering::readCalls()
{
    search({.server = m_label}, [this](const Calls &named) {
        if (m_named)
            return readOwnCalls(named);
        m_bundle.calls = {named.rbegin(), named.rend()};
        readTraffic();
    });
}

/// A name may have been another server's, and this server may have had another name.
void Gathering::readOwnCalls(const Calls &named)
{
    const store::Target target = store::targetOf(*m_named, m_desk.profile());
    const auto isOthers = [&target](const store::HistoryEntry &entry) {
        return !store::isSameServer(entry.call.target(), target);
    };
    if (const auto newest = std::ranges::find_if(named, isOthers); newest != named.end())
        m_othersUntil = newest->started.addMSecs(newest->durationMs.value_or(0));
    search({.target = target}, [this](const Calls &calls) {
        m_bundle.calls = {calls.rbegin(), calls.rend()};
        for (store::HistoryEntry &entry : m_bundle.calls)
            entry.call.server = m_label;
        readTraffic();
    });
}

void Gathering::readTraffic()
{
    m_desk.flushTraffic();
    m_desk.storedTraffic().recent({.server = m_label, .limit = maxBundleExchanges}, this,
                                  [this](const Result<store::TrafficPage> &page) {
                                      if (!page)
                                          return finish(fail(page.error()));
                                      m_bundle.traffic = page->exchanges;
                                      if (m_named)
                                          dropOthersTraffic();
                                      m_serversLeft = m_label.isEmpty() ? m_bundle.servers() : QStringList{m_label};
                                      takeNextServer();
                                  });
}

/// Sign-ins go to any origin, so all that precedes the last message to another server goes with it.
void Gathering::dropOthersTraffic()
{
    for (const net::Exchange &exchange : std::as_const(m_bundle.traffic)) {
        const bool speaksMcp = exchange.requestBody.contains("\"jsonrpc\"");
        const bool overStdio = exchange.channel == net::Exchange::Channel::Stdio;
        const bool elsewhere =
            overStdio != m_named->isStdio() || (m_named->url.isValid() && !net::sameOrigin(exchange.url, m_named->url));
        if (speaksMcp && elsewhere)
            m_othersUntil = std::max(m_othersUntil, exchange.started);
    }
    m_bundle.traffic.removeIf([this](const net::Exchange &exchange) { return exchange.started <= m_othersUntil; });
}

void Gathering::takeNextServer()
{
    if (m_serversLeft.isEmpty())
        return finish(m_bundle);
    const QString label = m_serversLeft.takeFirst();
    const store::Server server =
        m_named ? *m_named : m_desk.servers().resolve(label).value_or(store::Server{.name = label});
    // What was recorded is masked already, so a locked keychain is no obstacle.
    m_desk.servers().readSecrets(server, this, [this, server, label](const Result<store::Server> &read) {
        const store::Server known = read.value_or(server);
        for (const QString &secret : known.secretValues())
            m_desk.redactor().remember(secret);
        recallCheckup(m_desk, server, this, [this, label](const Checkup &checkup) { addCheckup(label, checkup); });
    });
}

void Gathering::addCheckup(const QString &label, const Checkup &checkup)
{
    if (!checkup.diagnosis.checks.isEmpty())
        m_bundle.diagnoses += checkup.diagnosis;
    QList<net::Exchange> newer = m_bundle.about(label).value_or(Bundle()).traffic;
    if (checkup.catalog.tools.exists())
        newer.removeIf(
            [&checkup](const net::Exchange &exchange) { return exchange.started < checkup.diagnosis.started; });
    const auto work = [label, newer] { return recordedSnapshot(label, recordedRequests(newer)); };
    inBackground(this, work, [this, checkup](checks::Snapshot catalog) {
        // The traffic has the newest lists, but holds no reply that was too long.
        for (json::Value checks::Snapshot::*part :
             {&checks::Snapshot::handshake, &checks::Snapshot::tools, &checks::Snapshot::prompts,
              &checks::Snapshot::resources, &checks::Snapshot::resourceTemplates}) {
            if (!(catalog.*part).exists())
                catalog.*part = checkup.catalog.*part;
        }
        if (catalog.tools.exists())
            m_bundle.catalogs += catalog;
        takeNextServer();
    });
}

void Gathering::finish(const Result<Bundle> &outcome)
{
    deleteLater();
    deliver(parent(), m_done, outcome);
}

} // namespace

void gatherBundle(desk::Desk &desk, const std::optional<store::Server> &server, QObject *context, Callback<Bundle> done)
{
    (new Gathering(desk, server, context, std::move(done)))->readCalls();
}

} // namespace mcpdesk::diagnose

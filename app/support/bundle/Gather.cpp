#include "app/support/bundle/Gather.h"

#include "app/desk/Desk.h"
#include "app/support/bundle/Recording.h"
#include "app/support/doctor/Doctor.h"

#include <QSysInfo>

namespace mcpdesk::support {

namespace {

class Gathering : public QObject {
public:
    Gathering(desk::Desk &desk, QString server, QObject *context, Callback<Bundle> done)
        : QObject(context), m_desk(desk), m_label(std::move(server)), m_done(std::move(done))
    {
        m_bundle.created = QDateTime::currentDateTimeUtc();
        m_bundle.versions = json::Value::object(
            {{"MCP Desk", MCPDESK_VERSION}, {"Qt", qVersion()}, {QSysInfo::productType(), QSysInfo::productVersion()}});
    }

    void readCalls();

private:
    void readTraffic();
    void takeNextServer();
    void addCheckup(const QString &label, const Checkup &checkup);
    void finish(const Result<Bundle> &outcome);

    desk::Desk &m_desk;
    QString m_label;
    Callback<Bundle> m_done;
    Bundle m_bundle;
    QStringList m_serversLeft;
};

void Gathering::readCalls()
{
    m_desk.history().search({.server = m_label, .limit = maxBundleCalls, .withResults = true}, this,
                            [this](const Result<QList<store::HistoryEntry>> &calls) {
                                if (!calls)
                                    return finish(fail(calls.error()));
                                m_bundle.calls = {calls->rbegin(), calls->rend()};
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
                                      m_serversLeft = m_label.isEmpty() ? m_bundle.servers() : QStringList{m_label};
                                      takeNextServer();
                                  });
}

void Gathering::takeNextServer()
{
    if (m_serversLeft.isEmpty())
        return finish(m_bundle);
    const QString label = m_serversLeft.takeFirst();
    const store::Server server = m_desk.servers().resolve(label).value_or(store::Server{.name = label});
    // What was recorded is masked already, so a locked keychain is no obstacle.
    m_desk.servers().readSecrets(server, this, [this, server, label](const Result<store::Server> &read) {
        const store::Server known = read.value_or(server);
        for (const QString &secret : known.secretValues())
            m_desk.redactor().remember(secret);
        for (const store::Setting &setting : known.environment + known.headers)
            m_desk.redactor().rememberIfLong(setting.value);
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
    inBackground(this, work, [this, checkup](Snapshot catalog) {
        // The traffic has the newest lists, but holds no reply that was too long.
        for (json::Value Snapshot::*part : {&Snapshot::handshake, &Snapshot::tools, &Snapshot::prompts,
                                            &Snapshot::resources, &Snapshot::resourceTemplates}) {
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

void gatherBundle(desk::Desk &desk, const QString &server, QObject *context, Callback<Bundle> done)
{
    (new Gathering(desk, server, context, std::move(done)))->readCalls();
}

} // namespace mcpdesk::support

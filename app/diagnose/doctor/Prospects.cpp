#include "app/diagnose/doctor/Prospects.h"

#include "app/checks/catalog/Lint.h"
#include "app/reports/Text.h"

namespace mcpdesk::diagnose {

namespace {

class Forecast {
public:
    Forecast(const assistants::Preset &assistant, const Diagnosis &diagnosis, const Evidence &evidence)
        : m_assistant(assistant),
          m_diagnosis(diagnosis),
          m_evidence(evidence),
          m_isImitated(diagnosis.assistant == assistant.title)
    {
    }

    AssistantVerdict make(const checks::LintReport &lintReport);

private:
    void considerFailures();
    void considerToleratedFaults();
    void considerReach();
    void considerRegistration();
    void considerRequest();
    void considerProtocol();
    void considerCatalog(const checks::LintReport &report);
    void add(Health health, bool tried, const QString &text, const char *fact = "");
    bool hasPassed(Step step) const;

    const assistants::Preset &m_assistant;
    const Diagnosis &m_diagnosis;
    const Evidence &m_evidence;
    bool m_isImitated;
    QList<Prospect> m_prospects;
};

AssistantVerdict Forecast::make(const checks::LintReport &lintReport)
{
    considerFailures();
    considerToleratedFaults();
    considerReach();
    if (m_evidence.knowsIssuer) {
        considerRegistration();
        considerRequest();
    }
    considerProtocol();
    considerCatalog(lintReport);

    AssistantVerdict verdict{.id = m_assistant.id, .title = m_assistant.title};
    for (const Health health : {Health::Failure, Health::Warning, Health::Skipped, Health::Pass})
        std::ranges::copy_if(m_prospects, std::back_inserter(verdict.prospects),
                             [health](const Prospect &it) { return it.health == health; });
    verdict.health = verdict.prospects.first().health;
    return verdict;
}

void Forecast::add(Health health, bool tried, const QString &text, const char *fact)
{
    m_prospects += {health, tried, text, m_assistant.facts[fact]["source"].toString()};
}

bool Forecast::hasPassed(Step step) const
{
    const auto check = std::ranges::find(m_diagnosis.checks, step, &Check::step);
    return check != m_diagnosis.checks.end() && (check->health == Health::Pass || check->health == Health::Warning);
}

void Forecast::considerFailures()
{
    static const QStringList oursAlone{"sign-in-needed",  "header-rejected",   "access-denied",
                                       "no-callback",     "callback-busy",     "tls-settings",
                                       "no-registration", "assistant-refused", "wrong-settings"};
    for (const Check &check : m_diagnosis.checks) {
        const bool dependsOnClient = check.step >= Step::Registration && !m_diagnosis.assistant.isEmpty();
        for (const Finding &finding : check.findings) {
            // Clients differ in these, and what MCP Desk does about one says nothing of another client.
            if (std::ranges::count(net::toleratedFaults(), finding.id, &net::FaultEntry::id) > 0) {
                add(Health::Skipped, false,
                    Tr::tr("It is not known whether it gets through the fault %1.").arg(finding.id));
            } else if (finding.health == Health::Failure && !oursAlone.contains(finding.id) &&
                       (!dependsOnClient || m_isImitated)) {
                add(Health::Failure, m_isImitated, Tr::tr("It meets the fault at the step \"%1\".").arg(check.title()));
                return;
            }
        }
    }
}

/// That our own handshake succeeds says little where it takes a tolerance that others lack.
void Forecast::considerToleratedFaults()
{
    static const QStringList stopTheSdk{"wrong-content-type", "event-unfinished", "sse-endpoint-wrong",
                                        "content-length-framing", "list-null"};
    for (const Check &check : m_diagnosis.checks) {
        for (const Finding &finding : check.findings) {
            if (stopTheSdk.contains(finding.id))
                add(Health::Failure, false,
                    Tr::tr("%1 The official TypeScript client fails on that.").arg(finding.cause));
        }
    }
}

void Forecast::considerReach()
{
    if (m_evidence.isStdio && m_assistant.remoteOnly)
        add(Health::Failure, false, Tr::tr("It runs no local program."), "remoteOnly");
    if (m_evidence.isPrivate && m_assistant.needsPublicUrl)
        add(Health::Failure, false, Tr::tr("It connects from its maker's cloud, which cannot reach a private address."),
            "needsPublicUrl");
}

void Forecast::considerRegistration()
{
    const auth::ServerMetadata &server = m_evidence.discovery.server;
    if (m_assistant.usesMetadataDocument && server.acceptsMetadataDocuments) {
        add(Health::Pass, false, Tr::tr("It can show its client metadata document."), "registration");
    } else if (const auto tried = m_evidence.registrations.find(m_assistant.id);
               tried != m_evidence.registrations.end()) {
        add(tried->isEmpty() ? Health::Pass : Health::Failure, true,
            tried->isEmpty() ? Tr::tr("Its redirect URIs and scopes are accepted at registration.")
                             : Tr::tr("It cannot register. %1").arg(*tried),
            "redirectUris");
    } else if (m_assistant.registersDynamically && !server.registrationEndpoint.isEmpty()) {
        add(Health::Pass, false, Tr::tr("It can register itself."), "registration");
    } else {
        add(Health::Warning, false,
            Tr::tr("It needs a client that is registered by hand, for %1.").arg(m_assistant.redirectUris.join(", ")),
            "registration");
    }
}

void Forecast::considerRequest()
{
    const auth::Discovery &discovery = m_evidence.discovery;
    if (m_isImitated && hasPassed(Step::Token))
        return add(Health::Pass, true, Tr::tr("A sign-in with its scopes and resource succeeds."), "scopesFrom");
    const QStringList asked = scopesOf(m_assistant, discovery);
    const QStringList listed = discovery.resourceMetadata ? discovery.resourceMetadata->scopes : QStringList();
    const QStringList wanted = auth::unite(discovery.challenge.scopes, listed);
    QStringList surplus = asked;
    surplus.removeIf([&wanted](const QString &scope) { return wanted.contains(scope) || scope == u"offline_access"; });
    if (!auth::covers(asked, discovery.challenge.scopes))
        add(Health::Warning, false,
            Tr::tr("It does not ask for the challenge's scopes: %1.").arg(reports::someOf(discovery.challenge.scopes)),
            "scopesFrom");
    else if (!surplus.isEmpty() && !m_assistant.retriesWithoutScope)
        add(Health::Warning, false,
            Tr::tr("It asks for scopes that are not this server's, and may be refused: %1.")
                .arg(reports::someOf(surplus)),
            "scopesFrom");
    if (const QString resource = resourceOf(m_assistant, m_evidence);
        discovery.resourceMetadata && resource != discovery.resourceMetadata->resource)
        add(Health::Warning, false,
            Tr::tr("It names the resource %1, and not %2, which may be refused.")
                .arg(resource, discovery.resourceMetadata->resource),
            "resource");
}

void Forecast::considerProtocol()
{
    const QString &version = m_assistant.protocolVersion;
    if (const auto tried = m_evidence.versions.find(version); tried != m_evidence.versions.end()) {
        add(tried->isEmpty() ? Health::Pass : Health::Failure, true,
            tried->isEmpty() ? Tr::tr("A handshake with its protocol, %1, succeeds.").arg(version)
                             : Tr::tr("A handshake with its protocol, %1, fails. %2").arg(version, *tried),
            "protocolVersion");
    }
}

void Forecast::considerCatalog(const checks::LintReport &report)
{
    if (!m_evidence.catalog.tools.exists()) {
        if (std::ranges::count(m_prospects, Health::Failure, &Prospect::health) == 0)
            add(Health::Skipped, false, Tr::tr("The handshake and the tools were not seen."));
        return;
    }
    const qsizetype before = m_prospects.size();
    for (const QList<checks::LintFinding> &group : report.groups()) {
        if (group.first().assistant != m_assistant.id)
            continue;
        QStringList tools;
        for (const checks::LintFinding &finding : group)
            tools += finding.subject;
        tools.removeDuplicates();
        const QString affected =
            tools.first().isEmpty() ? QString() : ' ' + Tr::tr("Affected: %1.").arg(reports::someOf(tools));
        m_prospects += {Health::Warning, false, group.first().message + affected, group.first().source};
    }
    if (m_prospects.size() == before)
        add(Health::Pass, false, Tr::tr("No tool passes a limit that it is known to have."));
}

} // namespace

QStringList scopesOf(const assistants::Preset &assistant, const auth::Discovery &discovery)
{
    if (assistant.scopesFrom.isEmpty())
        return auth::chooseScopes(discovery).asked;
    const std::array offers{discovery.challenge.scopes,
                            discovery.resourceMetadata ? discovery.resourceMetadata->scopes : QStringList(),
                            discovery.server.scopes};
    QStringList scopes;
    for (const assistants::Preset::ScopeSource source : assistant.scopesFrom) {
        if (scopes.isEmpty())
            scopes = offers.at(static_cast<size_t>(source));
    }
    const bool offline = assistant.addsOfflineAccess && discovery.server.scopes.contains("offline_access");
    return offline ? auth::unite(scopes, {"offline_access"}) : scopes;
}

QString resourceOf(const assistants::Preset &assistant, const Evidence &evidence)
{
    const std::optional<auth::ResourceMetadata> &metadata = evidence.discovery.resourceMetadata;
    if (!metadata || assistant.resource == assistants::Preset::Resource::ServerUrl)
        return auth::resourceAt(evidence.url);
    const bool addsSlash = assistant.resource == assistants::Preset::Resource::SlashAfterOrigin &&
                           QUrl(metadata->resource).path().isEmpty();
    return addsSlash ? metadata->resource + '/' : metadata->resource;
}

QList<AssistantVerdict> judgeAssistants(const Diagnosis &diagnosis, const Evidence &evidence)
{
    const checks::LintReport report = checks::lint(evidence.catalog);
    QList<AssistantVerdict> verdicts;
    for (const assistants::Preset &assistant : assistants::assistants())
        verdicts += Forecast(assistant, diagnosis, evidence).make(report);
    return verdicts;
}

} // namespace mcpdesk::diagnose

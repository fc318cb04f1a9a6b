#include "app/diagnose/doctor/Diagnosis.h"

#include "app/reports/Text.h"

#include <QMap>

namespace mcpdesk::diagnose {

namespace {

using json::Value;

const QStringList &healthKeywords()
{
    static const QStringList keywords{"skipped", "pass", "warning", "failure"};
    return keywords;
}

Health healthIn(const Value &object)
{
    return static_cast<Health>(std::max<qsizetype>(healthKeywords().indexOf(object["status"].toString()), 0));
}

Value exchangeAsJson(ExchangeId id)
{
    return id == 0 ? Value() : Value(QString::number(id));
}

Value findingAsJson(const Finding &finding)
{
    return Value::object({{"status", keyword(finding.health)},
                          {"id", finding.id},
                          {"cause", finding.cause},
                          {"rule", finding.rule},
                          {"fix", finding.fix},
                          {"exchange", exchangeAsJson(finding.exchange)}});
}

Value checkAsJson(const Check &check)
{
    return Value::object({{"step", reports::stepKeyword(check.step)},
                          {"status", keyword(check.health)},
                          {"detail", check.detail},
                          {"rule", check.rule},
                          {"durationMs", check.durationMs},
                          {"exchange", exchangeAsJson(check.exchange)},
                          {"findings", reports::jsonArray(check.findings, findingAsJson)}});
}

Value verdictAsJson(const AssistantVerdict &verdict)
{
    const auto prospect = [](const Prospect &it) {
        return Value::object({{"status", keyword(it.health)},
                              {"tried", it.tried},
                              {"text", it.text},
                              {"source", reports::unlessEmpty(it.source)}});
    };
    return Value::object({{"id", verdict.id},
                          {"title", verdict.title},
                          {"status", keyword(verdict.health)},
                          {"reasons", reports::jsonArray(verdict.prospects, prospect)}});
}

Check readCheck(const Value &entry)
{
    Check check{reports::stepNamed(entry["step"].toString()),
                healthIn(entry),
                entry["detail"].toString(),
                entry["rule"].toString(),
                entry["durationMs"].toInteger().value_or(0),
                entry["exchange"].toString().toLongLong()};
    for (const Value &it : entry["findings"].items()) {
        check.findings += {healthIn(it),          it["id"].toString(),  it["cause"].toString(),
                           it["rule"].toString(), it["fix"].toString(), it["exchange"].toString().toLongLong()};
    }
    return check;
}

} // namespace

QString Check::title() const
{
    const QMap<Step, QString> titles{{Step::Input, Tr::tr("URL")},
                                     {Step::Launch, Tr::tr("Launch")},
                                     {Step::Dns, Tr::tr("DNS")},
                                     {Step::Connect, Tr::tr("TCP")},
                                     {Step::Tls, Tr::tr("TLS")},
                                     {Step::Challenge, Tr::tr("Challenge")},
                                     {Step::ResourceMetadata, Tr::tr("Resource metadata")},
                                     {Step::ServerMetadata, Tr::tr("Server metadata")},
                                     {Step::Registration, Tr::tr("Registration")},
                                     {Step::Authorization, Tr::tr("Authorization")},
                                     {Step::Token, Tr::tr("Token")},
                                     {Step::Refresh, Tr::tr("Refresh")},
                                     {Step::Handshake, Tr::tr("Handshake")},
                                     {Step::Catalog, Tr::tr("Catalog")},
                                     {Step::Revocation, Tr::tr("Revocation")}};
    return titles.value(step, describe(step));
}

QString AssistantVerdict::outlook() const
{
    return QStringList{Tr::tr("unknown"), Tr::tr("works"), Tr::tr("has limits"), Tr::tr("fails")}.at(
        static_cast<int>(health));
}

QString AssistantVerdict::basis() const
{
    const auto any = [this](bool tried) {
        return std::ranges::any_of(prospects,
                                   [&](const Prospect &it) { return it.health == health && it.tried == tried; });
    };
    return any(true) && any(false) ? Tr::tr("partly tried") : basisOf(prospects.value(0));
}

Health Diagnosis::health() const
{
    return checks.isEmpty() ? Health::Skipped : std::ranges::max(checks, {}, &Check::health).health;
}

QString Diagnosis::summary() const
{
    if (const auto failed = std::ranges::find(checks, Health::Failure, &Check::health); failed != checks.end())
        return Tr::tr("It fails at the step \"%1\": %2").arg(failed->title(), failed->headline());
    if (const auto cut = std::ranges::find(checks, Tr::tr("Cancelled."), &Check::headline); cut != checks.end())
        return Tr::tr("It was cancelled at the step \"%1\".").arg(cut->title());
    const auto catalog = std::ranges::find(checks, Step::Catalog, &Check::step);
    const bool whole = catalog != checks.end() && catalog->health != Health::Skipped;
    const QString found =
        whole ? Tr::tr("No step fails.") : Tr::tr("No step fails, as far as can be told without signing in.");
    const qsizetype warnings = std::ranges::count(checks, Health::Warning, &Check::health);
    return warnings == 0 ? found : Tr::tr("%1 Steps with a warning: %2.").arg(found, QString::number(warnings));
}

QString keyword(Health health)
{
    return healthKeywords().at(static_cast<int>(health));
}

QString basisOf(const Prospect &prospect)
{
    return prospect.tried ? Tr::tr("tried") : Tr::tr("predicted");
}

json::Value toJson(const Diagnosis &diagnosis)
{
    return Value::object({{"server", diagnosis.server},
                          {"address", diagnosis.address},
                          {"as", reports::unlessEmpty(diagnosis.assistant)},
                          {"started", diagnosis.started.toString(Qt::ISODate)},
                          {"status", keyword(diagnosis.health())},
                          {"summary", diagnosis.summary()},
                          {"steps", reports::jsonArray(diagnosis.checks, checkAsJson)},
                          {"assistants", reports::jsonArray(diagnosis.assistants, verdictAsJson)}});
}

Diagnosis readDiagnosis(const json::Value &document)
{
    Diagnosis diagnosis{document["server"].toString(), document["address"].toString(), document["as"].toString(),
                        QDateTime::fromString(document["started"].toString(), Qt::ISODate)};
    for (const Value &entry : document["steps"].items())
        diagnosis.checks += readCheck(entry);
    for (const Value &entry : document["assistants"].items()) {
        AssistantVerdict verdict{entry["id"].toString(), entry["title"].toString(), healthIn(entry)};
        for (const Value &it : entry["reasons"].items())
            verdict.prospects += {healthIn(it), it["tried"].isTrue(), it["text"].toString(), it["source"].toString()};
        diagnosis.assistants += verdict;
    }
    return diagnosis;
}

QString toMarkdown(const Diagnosis &diagnosis)
{
    QString findings;
    QList<QStringList> steps;
    for (const Check &check : diagnosis.checks) {
        steps += QStringList{check.title(), keyword(check.health), check.headline()};
        for (const Finding &finding : check.findings) {
            findings += "- " +
                        reports::markdownLine(Tr::tr("%1, %2: %3 Fix: %4 Rule: %5")
                                                  .arg(check.title(), keyword(finding.health), finding.cause,
                                                       finding.fix, finding.rule)) +
                        '\n';
        }
    }
    QList<QStringList> assistants;
    for (const AssistantVerdict &verdict : diagnosis.assistants) {
        assistants += QStringList{verdict.title, verdict.outlook(), verdict.basis(), verdict.prospects.value(0).text};
    }
    QStringList parts{reports::markdownLine(diagnosis.summary()) + '\n', findings,
                      reports::markdownTable({Tr::tr("Step"), Tr::tr("Result"), Tr::tr("Detail")}, steps)};
    if (!assistants.isEmpty())
        parts += reports::markdownTable({Tr::tr("Assistant"), Tr::tr("Outlook"), Tr::tr("Basis"), Tr::tr("Why")},
                                        assistants);
    parts.removeAll(QString());
    return parts.join('\n');
}

} // namespace mcpdesk::diagnose

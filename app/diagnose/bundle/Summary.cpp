#include "app/diagnose/bundle/Bundle.h"
#include "app/mcp/Protocol.h"
#include "app/mcp/ResultData.h"
#include "app/reports/Text.h"

namespace mcpdesk::diagnose {

namespace {

constexpr qsizetype mostSummaryRows = 10;
constexpr qsizetype longestSummaryCell = 200;

QString summaryTime(const QDateTime &time)
{
    return time.toUTC().toString("yyyy-MM-dd HH:mm:ss");
}

QString newestRows(const QString &title, const QStringList &header, const QList<QStringList> &rows)
{
    if (rows.isEmpty())
        return {};
    const qsizetype shown = std::min(rows.size(), mostSummaryRows);
    const QString rest = shown < rows.size() ? Tr::tr("These are the last %1.").arg(shown) + "\n\n" : QString();
    return QString("### %1 (%2)\n\n").arg(title, QString::number(rows.size())) +
           reports::markdownTable(header, rows.last(shown)) + '\n' + rest;
}

QString failedCalls(const Bundle &bundle)
{
    QList<QStringList> rows;
    for (const store::HistoryEntry &entry : bundle.calls) {
        const QString why = entry.error.isEmpty() ? mcp::resultText(entry.result) : entry.error;
        if (entry.outcome != store::Outcome::Ok)
            rows += QStringList{summaryTime(entry.started), entry.call.tool, store::describe(entry.outcome),
                                why.left(longestSummaryCell)};
    }
    return newestRows(Tr::tr("Calls that did not succeed"),
                      {Tr::tr("Time (UTC)"), Tr::tr("Tool"), Tr::tr("Outcome"), Tr::tr("Why")}, rows);
}

/// What an OAuth or JSON-RPC error says, else the body as it is.
QString refusalText(const QByteArray &body)
{
    constexpr qsizetype longestRefusal = 4096;
    const json::Value refusal = json::parse(body.left(longestRefusal)).value_or(json::Value());
    const json::Value &error = refusal["error"];
    if (error["message"].isString())
        return error["message"].toString() + " (" + json::plainText(error["code"]) + ')';
    if (error.isString() && refusal["error_description"].isString())
        return refusal["error_description"].toString() + " (" + error.toString() + ')';
    return QString::fromUtf8(body.left(longestSummaryCell));
}

QString failedExchanges(const Bundle &bundle)
{
    QList<QStringList> rows;
    for (const net::Exchange &exchange : bundle.traffic) {
        // Finding a server's era, stream, challenge and metadata takes requests that a sound server refuses.
        const bool isProbe = exchange.summary() == u"server/discover" || exchange.method != "POST" ||
                             (exchange.step == Step::Challenge && exchange.status == 401);
        const bool refused = QList{400, 401, 404, 405}.contains(exchange.status);
        if ((exchange.status < 400 && exchange.failure.isEmpty()) || (isProbe && refused))
            continue;
        const QString why =
            exchange.failure.isEmpty() ? refusalText(exchange.responseBody).left(longestSummaryCell) : exchange.failure;
        rows += QStringList{summaryTime(exchange.started), exchange.summary(),
                            exchange.status ? QString::number(exchange.status) : QString(), why};
    }
    return newestRows(Tr::tr("Requests that failed"),
                      {Tr::tr("Time (UTC)"), Tr::tr("Request"), Tr::tr("Status"), Tr::tr("Why")}, rows);
}

QString whatItHolds(Bundle::Contents contents)
{
    if (contents == Bundle::Contents::NoPayloads)
        return Tr::tr("It holds the tools, the doctor's report and how each call ended, but no arguments or results.");
    if (contents == Bundle::Contents::Shapes)
        return Tr::tr("It holds arguments and errors, but of a successful result only its shape and the values that "
                      "later calls used.");
    return Tr::tr("It holds arguments, errors and whole results.");
}

QString serverSummary(const QString &label, const Bundle &part)
{
    QString text = "## " + reports::markdownLine(label) + "\n\n";
    for (const checks::Snapshot &catalog : part.catalogs) {
        const json::Value &modern = catalog.handshake["_meta"][mcp::metaKey("serverInfo")];
        const json::Value &info = modern.exists() ? modern : catalog.handshake["serverInfo"];
        if (info.exists())
            text += reports::markdownLine(
                        Tr::tr("Server: %1 %2.").arg(info["name"].toString(), info["version"].toString())) +
                    ' ';
        text += Tr::tr("Tools: %1.").arg(catalog.tools.size()) + ' ';
    }
    text += Tr::tr("Calls: %1. Exchanges: %2.")
                .arg(QString::number(part.calls.size()), QString::number(part.traffic.size())) +
            "\n\n";
    text += failedCalls(part) + failedExchanges(part);
    for (const Diagnosis &diagnosis : part.diagnoses)
        text += "### " + Tr::tr("Doctor, %1 UTC").arg(summaryTime(diagnosis.started)) + "\n\n" + toMarkdown(diagnosis) +
                '\n';
    return text;
}

} // namespace

QString describeContents(const Bundle &bundle)
{
    const QString masking =
        bundle.format == 1
            ? Tr::tr("Known secrets are masked. Other secrets and personal data may remain.")
            : Tr::tr("Known and recognised secrets are masked. Other secrets and personal data may remain.");
    return whatItHolds(bundle.contents) + ' ' + masking;
}

QString summaryOf(const Bundle &bundle)
{
    QStringList versions;
    for (const json::Member &program : bundle.versions.members())
        versions += program.name() + ' ' + program.value.toString();
    QString text = "# " + Tr::tr("Support bundle") + "\n\n";
    if (!bundle.note.isEmpty())
        text += reports::markdownText(bundle.note) + "\n\n";
    text +=
        reports::markdownLine(Tr::tr("Made %1 UTC with %2.").arg(summaryTime(bundle.created), versions.join(", "))) +
        ' ' + describeContents(bundle) + "\n\n";
    const QHash<QString, Bundle> parts = bundle.byServer();
    for (const QString &label : bundle.servers())
        text += serverSummary(label, parts[label]);
    return text.trimmed() + '\n';
}

} // namespace mcpdesk::diagnose

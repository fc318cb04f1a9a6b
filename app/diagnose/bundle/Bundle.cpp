#include "app/diagnose/bundle/Bundle.h"

#include "app/checks/suite/Masks.h"
#include "app/diagnose/Har.h"
#include "app/reports/Files.h"
#include "app/reports/Text.h"
#include "app/secrets/Redactor.h"

namespace mcpdesk::diagnose {

namespace {

using json::Value;

constexpr auto bundleKind = "mcp-desk-bundle";

/// One that cannot be read stands for all the arguments.
QList<json::Path> readPaths(const Value &texts)
{
    QList<json::Path> paths;
    for (const QString &text : texts.toStringList())
        paths += json::parsePath(text).value_or(json::Path());
    return paths;
}

/// The value from the first to `last` that has this keyword, else `otherwise`.
template <class Enum> Enum withKeyword(const Value &name, Enum last, Enum otherwise)
{
    for (int number = 0; number <= static_cast<int>(last); ++number) {
        if (store::keyword(static_cast<Enum>(number)) == name.toString())
            return static_cast<Enum>(number);
    }
    return otherwise;
}

store::HistoryEntry readCall(const Value &entry)
{
    QList<json::Path> generated = readPaths(entry["generatedFields"]);
    generated.removeAll(json::Path());
    return {.id = entry["id"].toInteger().value_or(0),
            .call = {.server = entry["server"].toString(),
                     .address = entry["address"].toString(),
                     .account = entry["account"].toString(),
                     .tool = entry["tool"].toString(),
                     .arguments = entry["arguments"],
                     .secretPaths = readPaths(entry["secretFields"]),
                     .generatedPaths = generated},
            .effect = withKeyword(entry["effect"], store::Effect::Destructive, store::Effect::Write),
            .outcome = withKeyword(entry["outcome"], store::Outcome::Settled, store::Outcome::Unknown),
            .result = entry[entry["result"].exists() ? "result" : "resultShape"],
            .resultBytes = entry["resultBytes"].toInteger().value_or(0),
            .error = entry["error"].toString(),
            .started = QDateTime::fromString(entry["started"].toString(), Qt::ISODateWithMs),
            .durationMs = entry["durationMs"].toInteger(),
            .exchange = entry["exchange"].toString().toLongLong(),
            .retryOf = entry["retryOf"].toInteger().value_or(0)};
}

Value maskedCallAsJson(const Bundle &bundle, store::HistoryEntry entry, const secrets::Redactor &redactor)
{
    entry.call = checks::maskedCall(entry.call, redactor);
    // A second pass must not mask an argument that is not listed.
    const Value arguments = entry.call.arguments;
    entry.call.arguments = nullptr;
    Value call = redactor.redact(toJson(entry));
    call.set("arguments", arguments);
    if (bundle.hasOnlyShapeOf(entry)) {
        call.set("resultShape", call["result"]);
        call.set("result", {});
    }
    return call;
}

Bundle::Contents readContents(const Value &document)
{
    if (document["payloads"].isFalse())
        return Bundle::Contents::NoPayloads;
    return document["results"].isFalse() ? Bundle::Contents::Shapes : Bundle::Contents::Results;
}

/// What a bundle says of itself, without its parts.
Bundle coverOf(const Bundle &bundle)
{
    return {bundle.created, bundle.note, bundle.versions, bundle.contents, bundle.format};
}

} // namespace

QStringList Bundle::servers() const
{
    QStringList labels;
    for (const Diagnosis &diagnosis : diagnoses)
        labels += diagnosis.server;
    for (const checks::Snapshot &catalog : catalogs)
        labels += catalog.server;
    for (const store::HistoryEntry &entry : calls)
        labels += entry.call.server;
    for (const net::Exchange &exchange : traffic)
        labels += exchange.server;
    labels.removeDuplicates();
    return labels;
}

QHash<QString, Bundle> Bundle::byServer() const
{
    QHash<QString, Bundle> parts;
    for (const QString &label : servers())
        parts.insert(label, coverOf(*this));
    for (const Diagnosis &diagnosis : diagnoses)
        parts[diagnosis.server].diagnoses += diagnosis;
    for (const checks::Snapshot &catalog : catalogs)
        parts[catalog.server].catalogs += catalog;
    for (const store::HistoryEntry &entry : calls)
        parts[entry.call.server].calls += entry;
    for (const net::Exchange &exchange : traffic)
        parts[exchange.server].traffic += exchange;
    return parts;
}

Result<Bundle> Bundle::about(const QString &server) const
{
    const QStringList called = Bundle{.calls = calls}.servers();
    const QStringList choices = called.isEmpty() ? Bundle{.catalogs = catalogs}.servers() : called;
    if (server.isEmpty() ? choices.size() > 1 : !servers().contains(server)) {
        return fail(Error::Kind::Usage, Step::Input,
                    Tr::tr("The bundle tells of these servers: %1.").arg(servers().join(", ")),
                    Tr::tr("Name the one that you mean."));
    }
    return byServer().value(server.isEmpty() ? choices.value(0) : server, coverOf(*this));
}

json::Value toJson(const Bundle &bundle, const secrets::Redactor &redactor)
{
    const auto masked = [&redactor](const auto &item) { return redactor.redact(toJson(item)); };
    const auto call = [&](const store::HistoryEntry &entry) { return maskedCallAsJson(bundle, entry, redactor); };
    return Value::object({
        {"kind", bundleKind},
        {"format", bundleFormat},
        {"created", bundle.created.toString(Qt::ISODate)},
        {"note", reports::unlessEmpty(redactor.redact(bundle.note))},
        {"versions", bundle.versions},
        {"payloads", bundle.contents != Bundle::Contents::NoPayloads},
        {"results", bundle.contents == Bundle::Contents::Results},
        {"doctor", reports::jsonArray(bundle.diagnoses, masked)},
        {"catalogs", reports::jsonArray(bundle.catalogs, masked)},
        {"calls", reports::jsonArray(bundle.calls, call)},
        {"traffic", toHar(bundle.traffic, redactor)},
    });
}

Result<Bundle> readBundle(const json::Value &document, const QString &path)
{
    if (!document["kind"].is(bundleKind))
        return reports::wrongFile(path, Tr::tr("This is no bundle of MCP Desk."),
                                  Tr::tr("Make one with \"mcpdesk-cli bundle -o FILE\"."));
    const qint64 format = document["format"].toInteger().value_or(0);
    if (format < 1 || format > bundleFormat)
        return reports::wrongFile(path, Tr::tr("The bundle is from another release of MCP Desk."),
                                  Tr::tr("Update MCP Desk."));
    const Result<QList<net::Exchange>> traffic = fromHar(document["traffic"], path, secrets::Redactor());
    if (!traffic)
        return fail(traffic.error());
    Bundle bundle{.created = QDateTime::fromString(document["created"].toString(), Qt::ISODate),
                  .note = document["note"].toString(),
                  .versions = document["versions"],
                  .contents = readContents(document),
                  .format = format,
                  .traffic = *traffic};
    for (const Value &entry : document["doctor"].items())
        bundle.diagnoses += readDiagnosis(entry);
    for (const Value &entry : document["catalogs"].items()) {
        const Result<checks::Snapshot> catalog = checks::readSnapshot(entry, path);
        if (!catalog)
            return fail(catalog.error());
        bundle.catalogs += *catalog;
    }
    for (const Value &entry : document["calls"].items()) {
        bundle.calls += readCall(entry);
        // Format 1 masked some arguments without listing them.
        if (format == 1)
            checks::listMaskedArguments(bundle.calls.last().call);
    }
    return bundle;
}

Result<Bundle> readBundleFile(const QString &path)
{
    return json::parseFile(path).and_then([&path](const Value &document) { return readBundle(document, path); });
}

} // namespace mcpdesk::diagnose

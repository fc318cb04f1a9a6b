#include "app/support/bundle/Bundle.h"

#include "app/secrets/Redactor.h"
#include "app/support/Files.h"
#include "app/support/Har.h"
#include "app/support/Text.h"

namespace mcpdesk::support {

namespace {

using json::Value;

constexpr auto bundleKind = "mcp-desk-bundle";
constexpr qint64 bundleFormat = 1;

/// What names a message and tells how it ended, and nothing that it carried.
QByteArray outlineOf(const QByteArray &body)
{
    const Value message = json::parse(body).value_or(Value());
    const Value &error = message["error"];
    const bool isOAuthCode = error.isString() && !error.toString().contains(' ');
    const Value &name = message["params"]["name"];
    const Value outline = Value::object({
        {"method", message["method"]},
        {"params", name.isString() ? Value::object({{"name", name}}) : Value()},
        {"result", message["result"].exists() ? Value::object({{"isError", message["result"]["isError"]}}) : Value()},
        {"error", error.isObject() ? Value::object({{"code", error["code"]}})
                  : isOAuthCode    ? error
                                   : Value()},
    });
    return outline.size() == 0 ? QByteArray() : json::print(outline);
}

void stripExchange(net::Exchange &exchange)
{
    exchange.url.setQuery(QString());
    exchange.requestHeaders.removeIf([](const net::Header &header) {
        return header.name.toLower() == "mcp-name" || header.name.toLower().startsWith("mcp-param-");
    });
    exchange.requestBody = outlineOf(exchange.requestBody);
    exchange.responseBody = outlineOf(exchange.responseBody);
    for (net::Exchange::Event &event : exchange.events)
        event.data = outlineOf(event.data);
}

QList<json::Path> readPaths(const Value &texts)
{
    QList<json::Path> paths;
    for (const QString &text : texts.toStringList()) {
        if (const Result<json::Path> path = json::parsePath(text); path && !path->isEmpty())
            paths += *path;
    }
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
    return {.id = entry["id"].toInteger().value_or(0),
            .call = {.server = entry["server"].toString(),
                     .address = entry["address"].toString(),
                     .account = entry["account"].toString(),
                     .tool = entry["tool"].toString(),
                     .arguments = entry["arguments"],
                     .secretPaths = readPaths(entry["secretFields"]),
                     .generatedPaths = readPaths(entry["generatedFields"])},
            .effect = withKeyword(entry["effect"], store::Effect::Destructive, store::Effect::Write),
            .outcome = withKeyword(entry["outcome"], store::Outcome::Settled, store::Outcome::Unknown),
            .result = entry["result"],
            .resultBytes = entry["resultBytes"].toInteger().value_or(0),
            .error = entry["error"].toString(),
            .started = QDateTime::fromString(entry["started"].toString(), Qt::ISODateWithMs),
            .durationMs = entry["durationMs"].toInteger(),
            .exchange = entry["exchange"].toString().toLongLong(),
            .retryOf = entry["retryOf"].toInteger().value_or(0)};
}

} // namespace

QStringList Bundle::servers() const
{
    QStringList labels;
    for (const Diagnosis &diagnosis : diagnoses)
        labels += diagnosis.server;
    for (const Snapshot &catalog : catalogs)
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
        parts.insert(label, {created, note, versions, hasPayloads});
    for (const Diagnosis &diagnosis : diagnoses)
        parts[diagnosis.server].diagnoses += diagnosis;
    for (const Snapshot &catalog : catalogs)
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
    return byServer().value(server.isEmpty() ? choices.value(0) : server, Bundle{created, note, versions, hasPayloads});
}

Bundle Bundle::withoutPayloads() const
{
    Bundle bare = *this;
    bare.hasPayloads = false;
    for (store::HistoryEntry &entry : bare.calls) {
        entry.call.arguments = entry.result = {};
        entry.error.clear();
    }
    for (Snapshot &catalog : bare.catalogs)
        catalog.resources = {};
    std::ranges::for_each(bare.traffic, stripExchange);
    return bare;
}

json::Value toJson(const Bundle &bundle, const secrets::Redactor &redactor)
{
    const auto masked = [&redactor](const auto &item) { return redactor.redact(toJson(item)); };
    return Value::object({
        {"kind", bundleKind},
        {"format", bundleFormat},
        {"created", bundle.created.toString(Qt::ISODate)},
        {"note", unlessEmpty(redactor.redact(bundle.note))},
        {"versions", bundle.versions},
        {"payloads", bundle.hasPayloads},
        {"doctor", jsonArray(bundle.diagnoses, masked)},
        {"catalogs", jsonArray(bundle.catalogs, masked)},
        {"calls", jsonArray(bundle.calls, masked)},
        {"traffic", toHar(bundle.traffic, redactor)},
    });
}

Result<Bundle> readBundle(const json::Value &document, const QString &path)
{
    if (!document["kind"].is(bundleKind))
        return wrongFile(path, Tr::tr("This is no bundle of MCP Desk."),
                         Tr::tr("Make one with \"mcpdesk-cli bundle -o FILE\"."));
    if (document["format"].toInteger() != bundleFormat)
        return wrongFile(path, Tr::tr("The bundle is from another release of MCP Desk."), Tr::tr("Update MCP Desk."));
    const Result<QList<net::Exchange>> traffic = fromHar(document["traffic"], path, secrets::Redactor());
    if (!traffic)
        return fail(traffic.error());
    Bundle bundle{.created = QDateTime::fromString(document["created"].toString(), Qt::ISODate),
                  .note = document["note"].toString(),
                  .versions = document["versions"],
                  .hasPayloads = !document["payloads"].isFalse(),
                  .traffic = *traffic};
    for (const Value &entry : document["doctor"].items())
        bundle.diagnoses += readDiagnosis(entry);
    for (const Value &entry : document["catalogs"].items()) {
        const Result<Snapshot> catalog = readSnapshot(entry, path);
        if (!catalog)
            return fail(catalog.error());
        bundle.catalogs += *catalog;
    }
    for (const Value &entry : document["calls"].items())
        bundle.calls += readCall(entry);
    return bundle;
}

Result<Bundle> readBundleFile(const QString &path)
{
    return json::parseFile(path).and_then([&path](const Value &document) { return readBundle(document, path); });
}

} // namespace mcpdesk::support

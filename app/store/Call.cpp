#include "app/store/CallColumns.h"
#include "app/store/SavedCalls.h"
#include "app/store/Sql.h"

#include <array>

namespace mcpdesk::store {
namespace {

json::Value pathsAsJson(const QList<json::Path> &paths)
{
    json::Value texts = json::Value::array();
    for (const json::Path &path : paths)
        texts.append(json::toString(path));
    return texts;
}

QList<json::Path> pathsFromJson(const json::Value &texts)
{
    QList<json::Path> paths;
    for (const json::Value &text : texts.items())
        paths.append(json::parsePath(text.toString()).value_or(json::Path()));
    return paths;
}

json::Value withCall(json::Value object, const Call &call)
{
    object.set("server", call.server);
    object.set("address", call.address);
    object.set("account", call.account.isEmpty() ? json::Value() : call.account);
    object.set("tool", call.tool);
    object.set("arguments", call.arguments);
    object.set("secretFields", pathsAsJson(call.secretPaths));
    object.set("generatedFields", pathsAsJson(call.generatedPaths));
    return object;
}

} // namespace

QString keyword(Effect effect)
{
    static constexpr std::array names{"read", "write", "destructive"};
    return names.at(static_cast<size_t>(effect));
}

QString keyword(Outcome outcome)
{
    static constexpr std::array names{"running", "ok",       "tool-error", "rejected",
                                      "failed",  "not-sent", "unknown",    "settled"};
    return names.at(static_cast<size_t>(outcome));
}

QString keyword(const Caller &caller)
{
    static constexpr std::array names{"", "person", "suite", "replay", "assistant"};
    // An assistant chooses its own name, and must not pass for a person by that.
    const bool isReserved = std::ranges::any_of(names, [&caller](const char *name) { return caller.name == name; });
    return isReserved ? names.at(static_cast<size_t>(caller.kind)) : caller.name;
}

QString describe(Outcome outcome)
{
    const std::array texts{Tr::tr("Running"), Tr::tr("Done"),     Tr::tr("Tool error"),      Tr::tr("Rejected"),
                           Tr::tr("Failed"),  Tr::tr("Not sent"), Tr::tr("Outcome unknown"), Tr::tr("Settled")};
    return texts.at(static_cast<size_t>(outcome));
}

json::Value toJson(const HistoryEntry &entry)
{
    json::Value object = withCall(json::Value::object({{"id", entry.id},
                                                       {"started", entry.started.toUTC().toString(Qt::ISODateWithMs)},
                                                       {"outcome", keyword(entry.outcome)},
                                                       {"effect", keyword(entry.effect)}}),
                                  entry.call);
    object.set("caller", entry.caller.kind == Caller::Kind::Unrecorded ? json::Value() : keyword(entry.caller));
    object.set("durationMs", entry.durationMs);
    object.set("retryOf", entry.retryOf ? json::Value(entry.retryOf) : json::Value());
    object.set("exchange", entry.exchange ? json::Value(QString::number(entry.exchange)) : json::Value());
    object.set("error", entry.error.isEmpty() ? json::Value() : entry.error);
    object.set("resultBytes", entry.resultBytes);
    object.set("resultTooLarge", entry.resultTooLarge() ? json::Value(true) : json::Value());
    object.set("resultStart", entry.resultStart.isEmpty() ? json::Value() : entry.resultStart);
    object.set("result", entry.result);
    return object;
}

json::Value toJson(const SavedCall &saved)
{
    return withCall(json::Value::object({{"name", saved.name}}), saved.call);
}

QByteArray pathsColumn(const Call &call)
{
    return json::print(
        json::Value::array({pathsAsJson(call.secretPaths), pathsAsJson(call.generatedPaths), call.digest}));
}

json::Value jsonColumn(const Rows &rows, int column)
{
    const QByteArray text = rows.bytes(column);
    return text.isEmpty() ? json::Value() : json::parse(text).value_or(json::Value());
}

QByteArray settingsColumn(const Call &call)
{
    if (!call.settings)
        return {};
    json::Value settings = json::Value::object();
    for (auto setting = call.settings->begin(); setting != call.settings->end(); ++setting)
        settings.set(setting.key(), setting.value());
    return json::print(settings);
}

Target targetColumns(const Rows &rows)
{
    Target target{.id = rows.text(6), .label = rows.text(0), .address = rows.text(1), .account = rows.text(2)};
    if (const json::Value settings = jsonColumn(rows, 7); settings.isObject()) {
        target.settings.emplace();
        for (const json::Member &setting : settings.members())
            target.settings->insert(setting.name(), setting.value.toString());
    }
    return target;
}

Call callColumns(const Rows &rows)
{
    const Target target = targetColumns(rows);
    const json::Value paths = jsonColumn(rows, 4);
    return {.server = target.label,
            .address = target.address,
            .account = target.account,
            .tool = rows.text(3),
            .arguments = jsonColumn(rows, 5),
            .secretPaths = pathsFromJson(paths.at(0)),
            .generatedPaths = pathsFromJson(paths.at(1)),
            .digest = paths.at(2).toString(),
            .serverId = target.id,
            .settings = target.settings};
}

json::Value withoutGeneratedIds(json::Value arguments, const QList<json::Path> &generatedPaths)
{
    for (const json::Path &path : generatedPaths) {
        if (json::find(arguments, path).exists())
            arguments = json::withValueAt(arguments, path, {}).value_or(arguments);
    }
    return arguments;
}

bool haveSameArguments(const Call &one, const Call &other)
{
    const QList<json::Path> secret = one.secretPaths + other.secretPaths;
    // An id that was generated for one and typed for the other is in only one of the digests.
    if (!secret.isEmpty() && !one.digest.isEmpty() && !other.digest.isEmpty() &&
        one.generatedPaths == other.generatedPaths)
        return one.digest == other.digest;
    const QList<json::Path> unknown = one.generatedPaths + other.generatedPaths + secret;
    const auto known = [&unknown](json::Value arguments) {
        for (const json::Path &path : unknown)
            arguments = json::withValueAt(arguments, path, nullptr).value_or(arguments);
        return arguments;
    };
    return json::equivalent(known(one.arguments), known(other.arguments));
}

} // namespace mcpdesk::store

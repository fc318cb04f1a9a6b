#include "app/diagnose/bundle/Recording.h"

namespace mcpdesk::diagnose {

namespace {

/// Missing unless every page of one listing was kept.
json::Value lastWholeList(const QList<RecordedRequest> &requests, const QString &method, const char *key)
{
    json::Value whole;
    std::vector<json::Value> entries;
    json::Value awaitedCursor;
    for (const RecordedRequest &request : requests) {
        const json::Value &result = request.response["result"];
        const json::Value &cursor = request.params["cursor"];
        if (request.method != method || !result[key].isArray() ||
            (cursor.isString() && !json::equivalent(cursor, awaitedCursor)))
            continue;
        if (!cursor.isString())
            entries.clear();
        std::ranges::copy(result[key].items(), std::back_inserter(entries));
        awaitedCursor = result["nextCursor"];
        if (!awaitedCursor.isString())
            whole = json::Value::array(entries);
    }
    return whole;
}

} // namespace

bool isCatalogMethod(const QString &method)
{
    static const QStringList methods{"initialize",   "server/discover", "tools/list",
                                     "prompts/list", "resources/list",  "resources/templates/list"};
    return methods.contains(method);
}

QList<RecordedRequest> recordedRequests(const QList<net::Exchange> &traffic)
{
    const auto message = [](const QByteArray &text) { return json::parse(text).value_or(json::Value()); };
    QList<RecordedRequest> requests;
    for (const net::Exchange &exchange : traffic) {
        const json::Value request = message(exchange.requestBody);
        if (exchange.fromServer || !request["method"].isString() || !request["id"].exists())
            continue;
        QByteArrayList replies{exchange.responseBody};
        for (const net::Exchange::Event &event : exchange.events)
            replies += event.data;
        for (const QByteArray &text : std::as_const(replies)) {
            if (const json::Value reply = message(text);
                json::equivalent(reply["id"], request["id"]) && !reply["method"].exists()) {
                json::Value params = request["params"];
                params.set("_meta", {});
                requests += {request["method"].toString(), params, reply};
            }
        }
    }
    return requests;
}

checks::Snapshot recordedSnapshot(const QString &server, const QList<RecordedRequest> &requests)
{
    checks::Snapshot snapshot{.server = server,
                              .tools = lastWholeList(requests, "tools/list", "tools"),
                              .prompts = lastWholeList(requests, "prompts/list", "prompts"),
                              .resources = lastWholeList(requests, "resources/list", "resources"),
                              .resourceTemplates =
                                  lastWholeList(requests, "resources/templates/list", "resourceTemplates")};
    for (const RecordedRequest &request : requests) {
        const json::Value &result = request.response["result"];
        if (result.exists() && (request.method == u"initialize" || request.method == u"server/discover"))
            snapshot.handshake = result;
    }
    return snapshot;
}

} // namespace mcpdesk::diagnose

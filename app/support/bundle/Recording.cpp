#include "app/support/bundle/Recording.h"

namespace mcpdesk::support {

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

Snapshot recordedSnapshot(const QString &server, const QList<RecordedRequest> &requests)
{
    Snapshot snapshot{.server = server};
    for (const RecordedRequest &request : requests) {
        const json::Value &result = request.response["result"];
        if (result.exists() && (request.method == u"initialize" || request.method == u"server/discover"))
            snapshot.handshake = result;
        for (const auto &[key, entries] : {std::pair("tools", &snapshot.tools), std::pair("prompts", &snapshot.prompts),
                                           std::pair("resources", &snapshot.resources),
                                           std::pair("resourceTemplates", &snapshot.resourceTemplates)}) {
            if (!request.method.endsWith(u"/list") || !result[key].isArray())
                continue;
            if (!request.params["cursor"].isString())
                *entries = json::Value::array();
            for (const json::Value &entry : result[key].items())
                entries->append(entry);
        }
    }
    return snapshot;
}

} // namespace mcpdesk::support

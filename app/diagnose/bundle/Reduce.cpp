#include "app/checks/suite/Shape.h"
#include "app/diagnose/bundle/Bundle.h"
#include "app/diagnose/bundle/Recording.h"
#include "app/secrets/Redactor.h"

#include <algorithm>
#include <array>

#include <ranges>

namespace mcpdesk::diagnose {

namespace {

using json::Value;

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

/// It names what stays, so that nothing else which an entry keeps of its result can reach the bundle.
store::HistoryEntry withResult(const store::HistoryEntry &entry, const Value &result)
{
    return {.id = entry.id,
            .call = entry.call,
            .effect = entry.effect,
            .outcome = entry.outcome,
            .result = result,
            .resultBytes = entry.resultBytes,
            .error = entry.error,
            .started = entry.started,
            .durationMs = entry.durationMs,
            .exchange = entry.exchange,
            .retryOf = entry.retryOf,
            .caller = entry.caller};
}

void stripPayloads(Bundle &bundle)
{
    for (store::HistoryEntry &entry : bundle.calls) {
        entry = withResult(entry, {});
        entry.call.arguments = {};
        entry.error.clear();
    }
    for (checks::Snapshot &catalog : bundle.catalogs)
        catalog.resources = {};
    std::ranges::for_each(bundle.traffic, stripExchange);
}

/// For a reply on a shared event stream, whose request is not at hand.
bool looksLikeCatalog(const Value &result)
{
    const auto isList = [&result](const char *key) { return result[key].isArray(); };
    return !result["content"].exists() && !result["structuredContent"].exists() &&
           (result["protocolVersion"].isString() ||
            std::ranges::any_of(std::array{"tools", "prompts", "resources", "resourceTemplates"}, isList));
}

/// `method` is that of the exchange's request, if it has one.
Value messageWithoutResult(Value message, const QString &method, const checks::Shaper &shaper)
{
    const Value result = message["result"];
    const bool isCatalog = method.isEmpty() ? looksLikeCatalog(result) : isCatalogMethod(method);
    if (!isCatalog && !result["isError"].isTrue())
        message.set("result", shaper.shapeOf(result));
    // A server's notifications and questions may carry a task's result or an event's data. Its log stays.
    if (!message["method"].is("notifications/message"))
        message.set("params", shaper.shapeOf(message["params"]));
    return message;
}

bool isRpcMessage(const Value &value)
{
    return value["jsonrpc"].exists() || (value["id"].exists() && (value["result"].exists() || value["error"].exists()));
}

void removeResults(net::Exchange &exchange, const Value &request, const checks::Shaper &shaper)
{
    const QString method = exchange.fromServer ? QString() : request["method"].toString();
    const bool isSignIn = method.isEmpty() && exchange.step >= Step::Challenge && exchange.step <= Step::Revocation;
    const bool holdsNoResult = exchange.status >= 300 || isSignIn || isCatalogMethod(method);
    const auto reduce = [&](QByteArray &body) {
        const Value value = json::parse(body).value_or(Value());
        if (isRpcMessage(value)) {
            // What is left as it was keeps its bytes.
            if (const Value reduced = messageWithoutResult(value, method, shaper); reduced != value)
                body = json::print(reduced);
        } else if (!holdsNoResult) {
            // A body that was cut short has no shape, and is left out.
            body = json::print(shaper.shapeOf(value));
        }
    };
    // A request with a result is our answer to a server's question.
    if (exchange.fromServer || request["result"].exists())
        reduce(exchange.requestBody);
    reduce(exchange.responseBody);
    for (net::Exchange::Event &event : exchange.events) {
        if (event.name != u"endpoint")
            reduce(event.data);
    }
}

/// It goes from the newest to the oldest, so that each result meets the arguments of the later calls alone. Those are
/// masked first, or a secret that is recognised by its name in an argument would be kept in a result.
void removeResults(Bundle &bundle, const secrets::Redactor &redactor)
{
    checks::Shaper ofCalls;
    for (store::HistoryEntry &entry : std::views::reverse(bundle.calls)) {
        if (entry.outcome == store::Outcome::Ok)
            entry = withResult(entry, entry.resultTooLarge() ? Value() : ofCalls.shapeOf(entry.result));
        ofCalls.keepValuesOf(redactor.redact(entry.call.arguments));
    }
    checks::Shaper ofTraffic;
    for (net::Exchange &exchange : std::views::reverse(bundle.traffic)) {
        const Value request = json::parse(exchange.requestBody).value_or(Value());
        removeResults(exchange, request, ofTraffic);
        if (!exchange.fromServer) {
            const Value params = redactor.redact(request["params"]);
            for (const char *given : {"arguments", "uri", "cursor", "taskId"})
                ofTraffic.keepValuesOf(params[given]);
        }
    }
}

} // namespace

Bundle reducedTo(Bundle::Contents contents, Bundle bundle, const secrets::Redactor &redactor)
{
    if (contents == Bundle::Contents::NoPayloads)
        stripPayloads(bundle);
    else if (contents == Bundle::Contents::Shapes)
        removeResults(bundle, redactor);
    bundle.contents = contents;
    return bundle;
}

} // namespace mcpdesk::diagnose

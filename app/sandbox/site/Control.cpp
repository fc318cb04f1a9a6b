#include "app/sandbox/site/Control.h"

namespace mcpdesk::sandbox {
namespace {

constexpr qint64 maxClockStepSeconds = qint64{366} * 24 * 3600;

Response faultList(const Site &site)
{
    return Response::ofJson(Value::object({{"faults", site.faults.list()}}));
}

void setFault(Site &site, const Request &request)
{
    const Value fields = request.fields();
    const Value on = request.hasJsonBody() ? fields["on"] : Value(fields["on"].is("true"));
    if (!on.isBool())
        throw Refusal(errorResponse("invalid_request", "Send a JSON object with name, and on as true or false."));
    if (const Result<> set = site.faults.set(fields["name"].toString(), on.isTrue(), fields["seconds"]); !set)
        throw Refusal(errorResponse("invalid_request", (set.error().cause + ' ' + set.error().advice).trimmed()));
}

Response advanceClock(Site &site, const Request &request)
{
    const qint64 seconds = request.fields()["advanceSeconds"].toInteger().value_or(-1);
    if (seconds < 0 || seconds > maxClockStepSeconds)
        return errorResponse("invalid_request", "advanceSeconds is a whole number, from 0 up to a year's worth.");
    site.clock.advance(std::chrono::seconds(seconds));
    return Response::ofJson(Value::object({{"now", site.timestamp()}}));
}

Response stats(const Counters &counters)
{
    return Response::ofJson(Value::object({{"registrations", counters.registrations},
                                           {"authorizations", counters.authorizations},
                                           {"grants", counters.grants},
                                           {"refreshes", counters.refreshes},
                                           {"replays", counters.replays},
                                           {"revocations", counters.revocations},
                                           {"calls", counters.calls},
                                           {"writes", counters.writes},
                                           {"deliveries", counters.deliveries}}));
}

} // namespace

void addControlRoute(Site &site, const QString &method, const QString &name, const Router::Handler &handler)
{
    site.router.add(method, "/_sandbox/" + name, [&site, handler](const Request &request) {
        site.refuseForeignOrigin(request);
        return handler(request);
    });
}

void addControlRoutes(Site &site, const std::function<void()> &faultSet)
{
    site.router.add("GET", "/", [&site](const Request &) {
        return site.page("home", Value::object({{"heading", "Practice server"}, {"faults", site.faults.list()}}));
    });
    addControlRoute(site, "GET", "faults", [&site](const Request &) { return faultList(site); });
    addControlRoute(site, "POST", "faults", [&site, faultSet](const Request &request) {
        setFault(site, request);
        faultSet();
        return request.hasJsonBody() ? faultList(site) : Response::redirect("/#faults");
    });
    addControlRoute(site, "POST", "clock", [&site](const Request &request) { return advanceClock(site, request); });
    addControlRoute(site, "GET", "stats", [&site](const Request &) { return stats(site.counters); });
    addControlRoute(site, "GET", "info", [&site](const Request &) {
        return Response::ofJson(Value::object(
            {{"service", site.options.service}, {"url", site.mcpUrl()}, {"accounts", site.about["accounts"]}}));
    });
}

} // namespace mcpdesk::sandbox

#include "app/sandbox/site/Site.h"

#include "app/sandbox/web/Template.h"

namespace mcpdesk::sandbox {

Site::Site(Options given, QString boundOrigin)
    : options(std::move(given)),
      origin(std::move(boundOrigin)),
      about(loadSeed(options.service + "/about.json", clock.now())),
      faults(about["faults"])
{
}

Response Site::answer(const Request &request)
{
    // A web page can point its own host name at 127.0.0.1, but its requests then carry that name.
    if (const QString asked = "http://" + request.header("Host"); asked != origin && asked != secondOrigin())
        return errorResponse("invalid_host", "This practice server answers only as " + origin + ".", 403);
    const std::lock_guard lock(mutex);
    return router.answer(request).with("X-Practice-Controls", "/_sandbox");
}

Response Site::page(const QString &name, const Value &data, int status) const
{
    const QString text = resourceText("pages/layout.html")
                             .replace("/* style */", resourceText("pages/style.css"))
                             .replace("<!-- page -->", resourceText("pages/" + name + ".html"));
    const Value all = merged(merged(about, Value::object({{"mcpUrl", mcpUrl()}})), data);
    return {.status = status,
            .type = "text/html; charset=utf-8",
            .body = fillTemplate(text, all).toUtf8(),
            .headers = {{"Content-Security-Policy",
                         "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"},
                        {"Referrer-Policy", "same-origin"}}};
}

Response Site::notice(const QString &title, const QString &text, int status) const
{
    return page("article", Value::object({{"heading", title}, {"lead", text}}), status);
}

bool Site::hasForeignOrigin(const Request &request) const
{
    return request.headers.contains("origin") && request.header("Origin") != origin &&
           request.header("Origin") != browserOrigin();
}

void Site::refuseForeignOrigin(const Request &request) const
{
    if (hasForeignOrigin(request))
        throw Refusal(Response::ofJson(Value::object({{"error", "Invalid origin"}}), 403));
}

qint64 Site::throttle(RateLimit &limit) const
{
    return faults.isOn(Fault::StrictLimits) ? limit.use(clock.now()) : 0;
}

} // namespace mcpdesk::sandbox

#include "app/sandbox/web/Http.h"

#include <QUrlQuery>

namespace mcpdesk::sandbox {
namespace {

constexpr int maxCallbackUrlLength = 2048;

Value decodeForm(QString encoded)
{
    std::vector<json::Member> members;
    for (const auto &[name, text] : QUrlQuery(encoded.replace('+', "%20")).queryItems(QUrl::FullyDecoded))
        members.push_back({name, text});
    return Value::object(std::move(members));
}

std::optional<QStringList> matchSegments(const QStringList &pattern, const QStringList &segments)
{
    if (pattern.size() != segments.size())
        return {};
    QStringList captures;
    for (qsizetype i = 0; i < pattern.size(); ++i) {
        if (pattern[i] == "*")
            captures.append(segments[i]);
        else if (pattern[i] != segments[i])
            return {};
    }
    return captures;
}

} // namespace

QString Request::cookie(const QString &name) const
{
    for (const QString &pair : header("Cookie").split(';')) {
        if (pair.section('=', 0, 0).trimmed() == name)
            return pair.section('=', 1);
    }
    return {};
}

bool Request::hasJsonBody() const
{
    return header("Content-Type").startsWith("application/json", Qt::CaseInsensitive);
}

Value Request::query() const
{
    return decodeForm(target.section('?', 1));
}

Value Request::fields() const
{
    if (!hasJsonBody())
        return decodeForm(QString::fromUtf8(body));
    const Value parsed = json::parse(body).value_or(Value());
    return parsed.isObject() ? parsed : Value();
}

Response Response::ofJson(const Value &body, int status)
{
    return {.status = status, .type = "application/json; charset=utf-8", .body = json::print(body)};
}

Response Response::redirect(const QString &location, int status)
{
    return {.status = status, .headers = {{"Location", location}}};
}

Response Response::with(const QString &name, const QString &value) const
{
    Response extended = *this;
    extended.headers.append({name, value});
    return extended;
}

Response errorResponse(const QString &error, const QString &description, int status)
{
    return Response::ofJson(Value::object({{"error", error}, {"error_description", description}}), status);
}

Response notFound()
{
    return errorResponse("not_found", "The practice server has nothing at this path.", 404);
}

QString withQuery(const QString &url, const Value &parameters)
{
    QString extended = url;
    for (const json::Member &parameter : parameters.members()) {
        extended += extended.contains('?') ? '&' : '?';
        extended += parameter.name() + '=' + QUrl::toPercentEncoding(parameter.value.toString());
    }
    return extended;
}

bool isLoopbackHttp(const QUrl &url)
{
    return url.scheme() == "http" && QStringList{"127.0.0.1", "localhost", "::1"}.contains(url.host());
}

bool isCallbackUrl(const QString &text)
{
    const QUrl url(text, QUrl::StrictMode);
    return text.size() <= maxCallbackUrlLength && url.isValid() && !url.host().isEmpty() && url.userInfo().isEmpty() &&
           !url.hasFragment();
}

void Router::add(const QString &method, const QString &pattern, Handler handler)
{
    m_routes.push_back({method, pattern.split('/'), std::move(handler)});
}

Response Router::answer(Request request) const
{
    const QStringList segments = request.path.split('/');
    QStringList allowed;
    for (const Route &route : m_routes) {
        const auto captures = matchSegments(route.segments, segments);
        if (!captures)
            continue;
        if (route.method != "*" && route.method != request.method) {
            allowed.append(route.method);
            continue;
        }
        request.captures = *captures;
        try {
            return route.handler(request);
        } catch (const Refusal &refusal) {
            return refusal.response;
        }
    }
    if (allowed.isEmpty())
        return notFound();
    return errorResponse("method_not_allowed", "This path takes another method.", 405)
        .with("Allow", allowed.join(", "));
}

} // namespace mcpdesk::sandbox

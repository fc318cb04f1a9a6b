#pragma once

#include "app/json/Value.h"

#include <QHash>
#include <QUrl>
#include <exception>

namespace mcpdesk::sandbox {

using json::Value;
using HeaderList = QList<std::pair<QString, QString>>;

struct Request {
    QString method;
    QString path;
    QString target;                  ///< Path and query, as sent.
    QHash<QString, QString> headers; ///< By lower-case name.
    QByteArray body;
    QStringList captures; ///< The path segments that the route's stars matched.

    QString header(const QString &name) const { return headers.value(name.toLower()); }
    QString cookie(const QString &name) const;
    bool hasJsonBody() const;
    /// The query's parameters, as an object of strings.
    Value query() const;
    /// A form or JSON body as an object; Missing if it is neither.
    Value fields() const;
};

struct Response {
    int status = 200;
    QString type;
    QByteArray body;
    HeaderList headers;
    int delaySeconds = 0;
    /// The connection breaks before the first byte of the body.
    bool dropped = false;
    /// Makes this an event stream, which stays open while the function returns true.
    std::function<bool()> staysOpen;

    static Response ofJson(const Value &body, int status = 200);
    static Response redirect(const QString &location, int status = 303);
    Response with(const QString &name, const QString &value) const;
};

/// Thrown to end a request early with this response.
struct Refusal : std::exception {
    explicit Refusal(Response reply) : response(std::move(reply)) {}
    Response response;
};

/// `{error, error_description}`, the shape of OAuth's errors.
Response errorResponse(const QString &error, const QString &description, int status = 400);
Response notFound();

/// `url` with the members of `parameters` added to its query.
QString withQuery(const QString &url, const Value &parameters);
/// Whether `url` is plain http to this machine.
bool isLoopbackHttp(const QUrl &url);
/// Whether `text` is an absolute URL of bounded length, without user info or fragment.
bool isCallbackUrl(const QString &text);

class Router {
public:
    using Handler = std::function<Response(const Request &)>;

    /// A star stands for any method, or for one segment of the path. The first match wins.
    void add(const QString &method, const QString &pattern, Handler handler);
    Response answer(Request request) const;

private:
    struct Route {
        QString method;
        QStringList segments;
        Handler handler;
    };
    std::vector<Route> m_routes;
};

} // namespace mcpdesk::sandbox

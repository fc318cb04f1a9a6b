#pragma once

#include "tests/harness/ServerProcess.h"
#include "tests/harness/Test.h"

#include <QMap>
#include <QUrlQuery>

namespace mcpdesk::test {

using json::Value;
using Fields = std::vector<json::Member>;
using HeaderMap = QMap<QString, QString>;

struct Reply {
    int status = 0;    ///< 0 if the connection broke.
    HeaderMap headers; ///< By lower-case name; repeated ones are joined by line breaks.
    QByteArray body;
    Value json;

    QString error() const { return json["error"].toString(); }
    /// A parameter of the URL that this redirects to.
    QString redirected(const QString &name) const;
    QString cookie() const { return headers["set-cookie"].section(';', 0, 0); }
};

struct Finished {
    int exitCode = 0;
    QString output;
    QString errors;
};
Finished runToEnd(const QString &program, const QStringList &arguments);
Finished runNode(const QString &script, const QStringList &arguments);

/// `fields` with `changes` set; a Missing value removes one.
Value changed(const Fields &fields, const Fields &changes);
/// One member of each item, as text.
QStringList column(const Value &rows, const char *name);
QString randomUuid();

/// A running practice server, and a plain blocking HTTP client for it that shares no code with the product's.
class Practice {
public:
    /// Never requested: tests read the redirect that leads here.
    static constexpr auto callback = "http://127.0.0.1:49152/callback";

    explicit Practice(const QString &service, const QStringList &flags = {});

    Reply send(const QString &method, const QString &path, const HeaderMap &headers = {}, const QByteArray &body = {});
    Reply get(const QString &path, const HeaderMap &headers = {}) { return send("GET", path, headers); }
    Reply postJson(const QString &path, const Value &body, HeaderMap headers = {});
    Reply postForm(const QString &path, const Value &fields, HeaderMap headers = {});

    void fault(const QString &name, bool on = true);
    void advance(qint64 seconds);
    qint64 counter(const char *name);

    /// The OAuth steps, each with valid parameters unless `changes` says otherwise.
    Reply registerClient(const Fields &changes = {});
    Reply authorize(const Fields &changes = {});
    /// Answers the consent page that `started` leads to, with every box ticked and the first organization.
    Reply consent(const Reply &started, const Fields &changes = {});
    Reply token(const Fields &changes);
    Reply exchange(const Reply &consented, const Fields &changes = {});
    Reply refresh(const Value &tokens, const Fields &changes = {});
    /// All the steps; keeps the access token, and returns the token endpoint's answer.
    Value signIn(const Fields &authorizeChanges = {}, const Fields &consentChanges = {});
    /// Starts a cookie session, which consent() then uses.
    void become(const QString &email);

    Reply mcp(const Value &message, const HeaderMap &changes = {});
    Reply legacy(const QString &method, const Fields &params = {}, const HeaderMap &changes = {});
    Reply modern(const QString &method, const Fields &params = {}, const HeaderMap &changes = {});
    Value call(const QString &tool, const Value &arguments);
    /// The call's structured content.
    Value data(const QString &tool, const Fields &arguments = {});

    ServerProcess process;
    const QString url = process.url().toString();
    const QString origin = process.url().toString(QUrl::RemovePath);
    const QString oauth; ///< The path before register, authorize, token and revoke.
    QString scope;       ///< All that the service gives a client.
    QString clientId;
    QString accessToken;
    HeaderMap session; ///< Cookie and Origin.
};

} // namespace mcpdesk::test

#include "tests/sandbox/Practice.h"

#include "tests/harness/Paths.h"

#include <QRegularExpression>
#include <QUuid>
#include <httplib.h>

namespace mcpdesk::test {
namespace {

// The example pair of RFC 7636.
constexpr auto pkceVerifier = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
constexpr auto pkceChallenge = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

QByteArray formEncoded(const Value &fields)
{
    QByteArrayList pairs;
    for (const json::Member &field : fields.members())
        pairs.append(field.name().toUtf8() + '=' + QUrl::toPercentEncoding(field.value.toString()));
    return pairs.join('&');
}

} // namespace

QString Reply::redirected(const QString &name) const
{
    return QUrlQuery(QUrl(headers["location"])).queryItemValue(name, QUrl::FullyDecoded);
}

Finished runToEnd(const QString &program, const QStringList &arguments)
{
    QProcess process;
    process.start(program, arguments);
    process.closeWriteChannel();
    const bool ended = process.waitForFinished(patienceMs) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

Finished runNode(const QString &script, const QStringList &arguments)
{
    return runToEnd(npmProgramPath("node"), QStringList{sourcePath(script)} + arguments);
}

Value changed(const Fields &fields, const Fields &changes)
{
    Value object = Value::object(fields);
    for (const json::Member &change : changes)
        object.set(change.name(), change.value);
    return object;
}

QStringList column(const Value &rows, const char *name)
{
    QStringList texts;
    for (const Value &row : rows.items())
        texts.append(json::plainText(row[name]));
    return texts;
}

QString randomUuid()
{
    return QUuid::createUuid().toString(QUuid::WithoutBraces);
}

Practice::Practice(const QString &service, const QStringList &flags)
    : process(ServerProcess::sandbox(QStringList{service} + flags)),
      oauth(service == "paperclip" ? "/mcp/oauth/" : "/api/auth/oauth2/")
{
    const QString metadata = "/.well-known/oauth-authorization-server";
    scope = get(service == "paperclip" ? metadata : metadata + "/api/auth")
                .json["scopes_supported"]
                .toStringList()
                .join(' ')
                .remove(" admin");
    become(get("/_sandbox/info").json["accounts"].at(0)["email"].toString());
}

Reply Practice::send(const QString &method, const QString &path, const HeaderMap &headers, const QByteArray &body)
{
    httplib::Client client(origin.toStdString());
    client.set_read_timeout(patienceMs / 1000);
    client.set_url_encode(false);
    client.set_tcp_nodelay(true);
    httplib::Request request;
    request.method = method.toStdString();
    request.path = path.toStdString();
    request.body = body.toStdString();
    for (const auto &[name, value] : headers.asKeyValueRange()) {
        if (!value.isEmpty())
            request.set_header(name.toStdString(), value.toStdString());
    }
    const httplib::Result result = client.send(request);
    if (!result)
        return {};
    Reply reply{.status = result->status, .body = QByteArray::fromStdString(result->body)};
    reply.json = json::parse(reply.body).value_or(Value());
    for (const auto &[name, value] : result->headers) {
        QString &joined = reply.headers[QString::fromStdString(name).toLower()];
        joined += (joined.isEmpty() ? "" : "\n") + QString::fromStdString(value);
    }
    return reply;
}

Reply Practice::postJson(const QString &path, const Value &body, HeaderMap headers)
{
    headers.insert("Content-Type", headers.value("Content-Type", "application/json"));
    return send("POST", path, headers, json::print(body));
}

Reply Practice::postForm(const QString &path, const Value &fields, HeaderMap headers)
{
    headers.insert("Content-Type", "application/x-www-form-urlencoded");
    return send("POST", path, headers, formEncoded(fields));
}

void Practice::fault(const QString &name, bool on)
{
    QCOMPARE(postJson("/_sandbox/faults", Value::object({{"name", name}, {"on", on}})).status, 200);
}

void Practice::advance(qint64 seconds)
{
    QCOMPARE(postJson("/_sandbox/clock", Value::object({{"advanceSeconds", seconds}})).status, 200);
}

qint64 Practice::counter(const char *name)
{
    return get("/_sandbox/stats").json[name].toInteger().value_or(-1);
}

Reply Practice::registerClient(const Fields &changes)
{
    const Fields metadata{
        {"client_name", "Test client"}, {"application_type", "native"}, {"redirect_uris", QStringList{callback}}};
    Reply reply = postJson(oauth + "register", changed(metadata, changes));
    if (reply.status == 201)
        clientId = reply.json["client_id"].toString();
    return reply;
}

Reply Practice::authorize(const Fields &changes)
{
    if (clientId.isEmpty())
        registerClient();
    const Fields query{{"client_id", clientId},
                       {"redirect_uri", callback},
                       {"response_type", "code"},
                       {"code_challenge", pkceChallenge},
                       {"resource", url},
                       {"scope", scope},
                       {"code_challenge_method", "S256"},
                       {"state", "s1"}};
    return get(oauth + "authorize?" + formEncoded(changed(query, changes)));
}

Reply Practice::consent(const Reply &started, const Fields &changes)
{
    const QString path = started.headers["location"];
    const QString page = get(path, session).body;
    Fields fields{{"decision", "approve"}};
    static const QRegularExpression ticked("<input [^>]*name=\"([^\"]+)\"(?: value=\"([^\"]+)\")? checked>");
    for (const QRegularExpressionMatch &input : ticked.globalMatch(page))
        fields.push_back({input.captured(1), input.captured(2).isEmpty() ? "on" : input.captured(2)});
    return postForm(path, changed(fields, changes), session);
}

Reply Practice::token(const Fields &changes)
{
    return postForm(oauth + "token", changed({{"client_id", clientId}, {"resource", url}}, changes));
}

Reply Practice::exchange(const Reply &consented, const Fields &changes)
{
    Fields fields{{"grant_type", "authorization_code"},
                  {"code", consented.redirected("code")},
                  {"code_verifier", pkceVerifier},
                  {"redirect_uri", callback}};
    fields.insert(fields.end(), changes.begin(), changes.end());
    return token(fields);
}

Reply Practice::refresh(const Value &tokens, const Fields &changes)
{
    Fields fields{{"grant_type", "refresh_token"}, {"refresh_token", tokens["refresh_token"]}};
    fields.insert(fields.end(), changes.begin(), changes.end());
    return token(fields);
}

Value Practice::signIn(const Fields &authorizeChanges, const Fields &consentChanges)
{
    Value tokens = exchange(consent(authorize(authorizeChanges), consentChanges)).json;
    accessToken = tokens["access_token"].toString();
    return tokens;
}

void Practice::become(const QString &email)
{
    const Reply reply =
        postJson("/api/auth/sign-in/email", Value::object({{"email", email}, {"password", "practice"}}));
    session = {{"Cookie", reply.cookie()}, {"Origin", origin}};
}

Reply Practice::mcp(const Value &message, const HeaderMap &changes)
{
    HeaderMap headers{{"Authorization", "Bearer " + accessToken}, {"Accept", "application/json, text/event-stream"}};
    headers.insert(changes);
    return postJson(process.url().path(), message, headers);
}

Reply Practice::legacy(const QString &method, const Fields &params, const HeaderMap &changes)
{
    return mcp(Value::object({{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", Value::object(params)}}),
               changes);
}

Reply Practice::modern(const QString &method, const Fields &params, const HeaderMap &changes)
{
    const Value meta = Value::object({{"io.modelcontextprotocol/protocolVersion", "2026-07-28"},
                                      {"io.modelcontextprotocol/clientCapabilities", Value::object()}});
    const Value all = changed({{"_meta", meta}}, params);
    HeaderMap headers{{"MCP-Protocol-Version", "2026-07-28"},
                      {"Mcp-Method", method},
                      {"Mcp-Name", all["name"].toString() + all["uri"].toString()}};
    headers.insert(changes);
    return legacy(method, {all.members().begin(), all.members().end()}, headers);
}

Value Practice::call(const QString &tool, const Value &arguments)
{
    return legacy("tools/call", {{"name", tool}, {"arguments", arguments}}).json["result"];
}

Value Practice::data(const QString &tool, const Fields &arguments)
{
    return call(tool, Value::object(arguments))["structuredContent"];
}

} // namespace mcpdesk::test

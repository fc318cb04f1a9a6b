#include "tests/interop/stories/Stack.h"

#include "tests/cli/Fixtures.h"

#include <QUrlQuery>

namespace mcpdesk::test {
namespace {

struct StackKind {
    const char *name;
    const char *program;
    const char *script;
    QStringList environment;
    bool signsAccessTokens = false;
};

constexpr auto pinnedNode = "tests/node_modules/.bin/node";
const std::array stackKinds{
    StackKind{.name = "FastMCP", .program = "build/python/bin/python", .script = "fastmcp_stack.py"},
    StackKind{.name = "Better Auth", .program = pinnedNode, .script = "better-auth.mjs", .signsAccessTokens = true},
    StackKind{.name = "Cloudflare", .program = pinnedNode, .script = "cloudflare.mjs"},
    StackKind{.name = "Cloudflare 0.2",
              .program = pinnedNode,
              .script = "cloudflare.mjs",
              .environment = {"LIBRARY=workers-oauth-provider-0.2"}},
    StackKind{.name = "HAProxy", .program = pinnedNode, .script = "haproxy.mjs"},
};

const StackKind &kindNamed(const QString &name)
{
    const auto *kind = std::ranges::find_if(stackKinds, [&](const StackKind &one) { return name == one.name; });
    if (kind == stackKinds.end())
        qFatal("There is no stack called %s.", qPrintable(name));
    return *kind;
}

QString responseOf(const QStringList &curlArguments)
{
    return outputOf("curl", QStringList{"--silent", "--show-error", "--include"} + curlArguments);
}

/// An answer that is neither a success nor the expected refusal would prove nothing, so it ends the test.
bool isHonoured(const QString &response, const QString &refusal)
{
    if (response.startsWith("HTTP/1.1 200"))
        return true;
    if (!response.contains(refusal))
        qFatal("Expected a success or %s, and got:\n%s", qPrintable(refusal), qPrintable(response));
    return false;
}

json::Value replyIn(const json::Value &entry)
{
    return json::parse(entry["reply"].toString().toUtf8()).value_or(json::Value());
}

/// The ledger's entries whose reply has this member, newest first.
QList<json::Value> entriesGiving(const QString &ledgerUrl, const char *member)
{
    const json::Value ledger = parsed(outputOf("curl", {"--silent", ledgerUrl}));
    QList<json::Value> entries;
    for (qsizetype index = ledger.size() - 1; index >= 0; --index) {
        if (replyIn(ledger.at(index))[member].exists())
            entries += ledger.at(index);
    }
    return entries;
}

/// The client authenticates just as it did when it got the token.
bool honoursRefresh(const json::Value &issue)
{
    QUrlQuery form(issue["request"].toString());
    for (const char *name : {"grant_type", "refresh_token", "code", "code_verifier", "redirect_uri"})
        form.removeAllQueryItems(name);
    return isHonoured(
        responseOf({"--header", "Authorization: " + issue["authorization"].toString(), "--data",
                    form.toString(QUrl::FullyEncoded) + "&grant_type=refresh_token", "--data-urlencode",
                    "refresh_token=" + replyIn(issue)["refresh_token"].toString(), issue["url"].toString()}),
        "invalid_grant");
}

} // namespace

void Stack::addRows()
{
    QTest::addColumn<QString>("name");
    for (const StackKind &kind : stackKinds)
        QTest::newRow(kind.name) << kind.name;
}

Stack::Stack(const QString &name, const QStringList &environment)
    : m_name(name),
      m_server(sourcePath(kindNamed(name).program), {sourcePath("tests/interop/stacks/") + kindNamed(name).script},
               kindNamed(name).environment + environment)
{
}

void Stack::control(const QString &action) const
{
    VERIFY_CONTAINS(responseOf({"--data", "", url("/_stack/" + action)}), "HTTP/1.1 200");
}

QString Stack::granted() const
{
    const QList<json::Value> issues = issued();
    const auto refreshes = std::ranges::count_if(
        issues, [](const json::Value &issue) { return issue["request"].toString().contains("=refresh_token"); });
    return QString("%1 registered, %2 signed in, %3 refreshed")
        .arg(entriesGiving(url("/_stack/ledger"), "redirect_uris").size())
        .arg(issues.size() - refreshes)
        .arg(refreshes);
}

qsizetype Stack::sessionsOpened() const
{
    return entriesGiving(url("/_stack/ledger"), "session").size();
}

json::Value Stack::client() const
{
    return replyIn(entriesGiving(url("/_stack/ledger"), "redirect_uris").value(0));
}

QString Stack::accessToken() const
{
    return replyIn(issued().value(0))["access_token"].toString();
}

QStringList Stack::honouredTokens() const
{
    // Newest first, since showing a spent token may end the ones that followed it.
    const QList<json::Value> issues = issued();
    QStringList kinds;
    if (std::ranges::any_of(issues, [this](const json::Value &issue) { return honoursAccess(issue); }))
        kinds += "access";
    if (std::ranges::any_of(issues, honoursRefresh))
        kinds += "refresh";
    return kinds;
}

QStringList Stack::outlivingRevocation() const
{
    return kindNamed(m_name).signsAccessTokens ? QStringList{"access"} : QStringList();
}

QString Stack::post(const QString &message, const QStringList &headers) const
{
    QStringList arguments{"--json", message, "--header", "Accept: application/json, text/event-stream", url()};
    for (const QString &header : headers)
        arguments += {"--header", header};
    return responseOf(arguments);
}

QList<json::Value> Stack::issued() const
{
    return entriesGiving(url("/_stack/ledger"), "access_token");
}

bool Stack::honoursAccess(const json::Value &issue) const
{
    return isHonoured(post(initializeMessage, {"Authorization: Bearer " + replyIn(issue)["access_token"].toString()}),
                      "HTTP/1.1 401");
}

} // namespace mcpdesk::test

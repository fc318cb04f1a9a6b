#include "tests/auth/Rig.h"

#include "app/base/Words.h"
#include "app/net/Browser.h"

namespace mcpdesk::test {

Rig::Rig(const QString &folder, const store::Server &server)
    : url(server.url), secrets(redactor, folder, {}), grants(folder, secrets, traffic), authenticator(server, grants)
{
    authenticator.setSignInTimeout(std::chrono::milliseconds(patienceMs / 2));
    QObject::connect(&authenticator, &auth::Authenticator::tolerated,
                     [this](const net::SeenFault &fault) { faults += fault.entry().id; });
    authenticator.setBrowser([this, jar = folder + "/jar"](const QUrl &page) {
        pages += page;
        qputenv("BROWSER", joinWords({"curl", "-sL", "--noproxy", "*", "-c", jar, "-b", jar}).toUtf8());
        return net::openInBrowser(page);
    });
}

net::Request Rig::listTools(const QUrl &url)
{
    return {.method = "POST",
            .url = url,
            .headers = {{"Content-Type", "application/json"}, {"Accept", "application/json, text/event-stream"}},
            .body = R"({"jsonrpc":"2.0","id":1,"method":"tools/list"})"};
}

Result<net::Response> Rig::call()
{
    return await<net::Response>([this](auto... rest) { authenticator.send(listTools(url), rest...); });
}

Result<auth::Grant> Rig::signIn(const auth::SignInOptions &options)
{
    return await<auth::Grant>([&](auto... rest) { authenticator.signIn(options, rest...); });
}

Result<auth::Grant> Rig::refresh()
{
    return await<auth::Grant>([this](auto... rest) { authenticator.refresh(rest...); });
}

Result<auth::Revocation> Rig::signOut()
{
    return await<auth::Revocation>([this](auto... rest) { authenticator.signOut(rest...); });
}

Result<net::Response> Rig::visit(const QUrl &page)
{
    return await<net::Response>(
        [&](auto... rest) { authenticator.plainHttp().send({.url = page, .followRedirects = false}, rest...); });
}

} // namespace mcpdesk::test

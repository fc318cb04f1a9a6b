#pragma once

#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/net/HttpClient.h"
#include "tests/harness/Test.h"

#include <QDir>
#include <QProcess>
#include <QTemporaryDir>

namespace mcpdesk::test {

/// An empty profile, with curl as its browser.
struct Office {
    auth::Browser browser()
    {
        return [jar = folder.filePath("cookies")](const QUrl &url) -> Result<> {
            QProcess::startDetached("curl",
                                    {"-sL", "-o", "/dev/null", "-b", jar, "-c", jar, url.toString(QUrl::FullyEncoded)});
            return {};
        };
    }

    desk::SessionOptions signingIn() { return {.signIn = auth::Authenticator::Policy::SignIn, .browser = browser()}; }

    QString write(const QString &name, const QByteArray &content) const
    {
        QDir().mkpath(QFileInfo(folder.filePath(name)).path());
        QFile file(folder.filePath(name));
        if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
            qFatal("%s cannot be written.", qPrintable(name));
        return file.fileName();
    }

    QTemporaryDir folder;
    desk::Desk desk{store::Profile(folder.filePath("profile")), desk::Desk::Secrets::Memory};
};

/// A request that no profile records; a POST if it has a body.
inline net::Response fetched(const QUrl &url, const QByteArray &body = {}, net::Headers headers = {})
{
    secrets::Redactor redactor;
    net::TrafficLog traffic(redactor);
    net::HttpClient http(traffic, {}, {});
    headers.set("Content-Type", "application/json");
    const net::Request request{.method = body.isEmpty() ? "GET" : "POST",
                               .url = url,
                               .headers = headers,
                               .body = body,
                               .timeout = std::chrono::milliseconds(patienceMs)};
    return await<net::Response>([&](QObject *context, auto done) { http.send(request, context, done); }).value();
}

} // namespace mcpdesk::test

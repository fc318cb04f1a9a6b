#include "app/assistants/import/ServerName.h"

#include "app/secrets/Span.h"
#include "app/store/ServerSecrets.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace mcpdesk::assistants {

QString nameFromAddress(const store::Server &server)
{
    if (!server.isStdio())
        return server.url.adjusted(QUrl::RemoveUserInfo).authority();
    // In `npx -y @scope/server-memory`, the launcher and its options say nothing about the server.
    static const QStringList launchers{"npx", "uvx",  "uv",     "run",    "node", "python", "python3", "deno",
                                       "bun", "bunx", "docker", "podman", "pnpm", "dlx",    "pipx"};
    static const QStringList switches{"--yes",   "--offline", "--prefer-offline", "--no-install",
                                      "--quiet", "--rm",      "--init",           "--interactive"};
    static const QStringList withValue{"-e",        "--env",  "-v",     "--volume",    "--mount",
                                       "--network", "--from", "--with", "--directory", "--python"};
    // Nor does the end of `server-memory/dist/index.js`.
    static const QRegularExpression entryPoint(R"((/(dist|build|src|lib))*/(index|main|server)[.]\w+$)");
    const QStringList words = store::separateSecrets(server).server.command;
    for (qsizetype index = 0; index < words.size() && !words.at(index).contains(secrets::mask); ++index) {
        const QString &word = words.at(index);
        // What follows an option that we do not know may be a secret.
        if ((word.startsWith("--") && !switches.contains(word) && !withValue.contains(word)) || word.contains('='))
            break;
        if (withValue.contains(word))
            ++index;
        const QString file = QFileInfo(QString(word).remove(entryPoint)).fileName();
        const QString name = QFileInfo(file.section('@', 0, 0).section(':', 0, 0)).completeBaseName();
        if (!word.startsWith('-') && !name.isEmpty() && !launchers.contains(name))
            return name;
    }
    return QFileInfo(words.first().section('=', 0, 0)).fileName();
}

} // namespace mcpdesk::assistants

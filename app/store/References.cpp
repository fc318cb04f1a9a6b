#include "app/store/References.h"

#include "app/secrets/Redactor.h"
#include "app/store/ChildEnvironment.h"
#include "app/store/UserEnvironment.h"

#include <QRegularExpression>

namespace mcpdesk::store {
namespace {

/// Captures the name and any default. `input:` names a prompt of the other program, so it never has a value here.
const QRegularExpression &referencePattern()
{
    static const QRegularExpression pattern(R"(\$\{(?:env:)?(input:[^}]+|[A-Za-z_]\w*|\$)(?::-([^}]*))?\})");
    return pattern;
}

/// Calls `visit(text, isSecret)` for each text that may hold references.
template <class Visit> void visitTemplates(Server &server, Visit visit)
{
    for (QString *text : {&server.urlTemplate, &server.workingFolder, &server.oauth.clientId, &server.route.caFile,
                          &server.route.clientCertificateFile, &server.route.clientKeyFile})
        visit(*text, false);
    visit(server.oauth.clientSecret, true);
    for (QStringList *texts : {&server.command, &server.roots}) {
        for (QString &text : *texts)
            visit(text, false);
    }
    for (QList<Setting> *settings : {&server.headers, &server.environment}) {
        for (Setting &setting : *settings)
            visit(setting.value, setting.secret && secrets::Redactor::isCredential(setting.name, setting.value));
    }
}

} // namespace

bool isOnlyReferences(const QString &text)
{
    static const QRegularExpression pattern(R"(\A\s*((Bearer|Basic|Token) +)?(\$\{((?!:-[^}])[^}])+\}:?)+\z)",
                                            QRegularExpression::CaseInsensitiveOption);
    return pattern.match(text).hasMatch();
}

QString asLiteral(QString text)
{
    return text.contains(referencePattern()) ? text.replace("${", "${$}{") : text;
}

QStringList Server::variables() const
{
    if (importedFrom.isEmpty())
        return {};
    QStringList names;
    Server copy = *this;
    visitTemplates(copy, [&](const QString &text, bool) {
        for (const QRegularExpressionMatch &match : referencePattern().globalMatch(text))
            names.append(match.captured(1));
    });
    names.removeDuplicates();
    names.removeOne("$");
    return names;
}

Result<Server> expandReferences(Server server)
{
    if (server.importedFrom.isEmpty() || !server.unexpandedAddress.isEmpty())
        return server;
    server.unexpandedAddress = server.shownAddress();
    const QProcessEnvironment variables = userEnvironment();
    QStringList missing;
    visitTemplates(server, [&](QString &text, bool isSecret) {
        QString expanded;
        qsizetype copied = 0;
        for (const QRegularExpressionMatch &match : referencePattern().globalMatch(text)) {
            const QString name = match.captured(1);
            expanded += text.sliced(copied, match.capturedStart() - copied);
            copied = match.capturedEnd();
            if (name == u"$") {
                expanded += name;
                continue;
            }
            const QString value = variables.value(name);
            if (!match.hasCaptured(2) && !variables.contains(name))
                missing.append(name);
            if (!value.isEmpty() && (isSecret || secrets::Redactor::isCredential(name, value)))
                server.expandedSecrets.append(value);
            expanded += value.isEmpty() ? match.captured(2) : value;
        }
        text = expanded + text.sliced(copied);
    });
    if (!missing.isEmpty()) {
        missing.removeDuplicates();
        Error error{.cause =
                        Tr::tr("%1 refers to variables that are not set: %2.").arg(server.label(), missing.join(", ")),
                    .advice = Tr::tr("Export them in your shell's start-up file and start MCP Desk again, or put their "
                                     "values in the server's settings. %1")
                                  .arg(loginShellProblem())
                                  .trimmed(),
                    .remedy = Error::Remedy::EditServer};
        return fail(error);
    }
    if (server.urlTemplate.isEmpty())
        return server;
    const Result<Server> parsed = parseAddress(std::exchange(server.urlTemplate, {}));
    if (!parsed || parsed->isStdio()) {
        return fail({.cause = Tr::tr("%1 does not expand to an http or https URL.").arg(server.unexpandedAddress),
                     .advice = Tr::tr("Check the values of its variables."),
                     .remedy = Error::Remedy::EditServer});
    }
    server.url = parsed->url;
    return server;
}

void resolveEnvironment(Server server, QObject *context, Callback<Server> done)
{
    const auto isUnset = [](const QString &name) {
        return !name.startsWith(u"input:") && !qEnvironmentVariableIsSet(name.toUtf8());
    };
    const Result<Server> expanded = expandReferences(server);
    const bool needsShell = std::ranges::any_of(server.variables(), isUnset) ||
                            (expanded && expanded->isStdio() && (wasLaunchedFromDesktop() || !canBeStarted(*expanded)));
    if (needsShell)
        askLoginShell(context,
                      [server = std::move(server), done = std::move(done)] { done(expandReferences(server)); });
    else
        done(expanded);
}

} // namespace mcpdesk::store

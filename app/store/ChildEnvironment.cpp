#include "app/store/ChildEnvironment.h"

#include "app/secrets/Redactor.h"
#include "app/store/UserEnvironment.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

namespace mcpdesk::store {
namespace {

/// They say where things are and how to reach them. None is a key, and none loads code into a program.
bool isHarmlessVariable(const QString &name)
{
    static const QStringList names =
        QString(
            // The account and its language
            "HOME LANG LANGUAGE LOGNAME PATH SHELL TERM TMPDIR TZ USER "
            // Proxies and certificates
            "ALL_PROXY HTTPS_PROXY HTTP_PROXY NO_PROXY NODE_USE_ENV_PROXY CURL_CA_BUNDLE GIT_SSL_CAINFO "
            "NODE_EXTRA_CA_CERTS NODE_USE_SYSTEM_CA REQUESTS_CA_BUNDLE SSL_CERT_DIR SSL_CERT_FILE UV_NATIVE_TLS "
            // The desktop and its agents
            "DBUS_SESSION_BUS_ADDRESS DISPLAY SSH_AUTH_SOCK WAYLAND_DISPLAY XAUTHORITY "
            // Containers
            "CONTAINER_HOST DOCKER_CERT_PATH DOCKER_CONFIG DOCKER_CONTEXT DOCKER_HOST DOCKER_TLS_VERIFY KUBECONFIG "
            // Where version managers and runtimes are
            "ASDF_DATA_DIR ASDF_DIR BUN_INSTALL CARGO_HOME DENO_DIR DOTNET_ROOT FNM_DIR GOPATH GOROOT HOMEBREW_PREFIX "
            "JAVA_HOME MISE_DATA_DIR NVM_DIR PLAYWRIGHT_BROWSERS_PATH PNPM_HOME PYENV_ROOT RUSTUP_HOME UV_CACHE_DIR "
            "UV_PYTHON_INSTALL_DIR UV_TOOL_DIR VOLTA_HOME "
            // Windows
            "APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES "
            "PROGRAMFILES(X86) SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE WINDIR")
            .split(u' ');
    const bool ofFamily = name.startsWith(u"LC_") || name.startsWith(u"XDG_");
    return ofFamily ? !secrets::Redactor::looksSecret(name) : names.contains(name, Qt::CaseInsensitive);
}

QProcessEnvironment inheritedVariables(const Server &server)
{
    QProcessEnvironment variables = userEnvironment();
    for (const QString &name : server.inheritsEnvironment ? QStringList() : variables.keys()) {
        if (!isHarmlessVariable(name))
            variables.remove(name);
    }
    return variables;
}

QStringList foldersOnPath(const QProcessEnvironment &environment)
{
    return environment.value("PATH").split(QDir::listSeparator(), Qt::SkipEmptyParts);
}

/// The server's own PATH, then the user's.
QStringList searchedFolders(const Server &server)
{
    QStringList folders = foldersOnPath(childEnvironment(server)) + foldersOnPath(userEnvironment());
    folders.removeDuplicates();
    return folders;
}

} // namespace

QProcessEnvironment childEnvironment(const Server &server)
{
    QProcessEnvironment environment = inheritedVariables(server);
    for (const Setting &setting : server.environment)
        environment.insert(setting.name, setting.value);
    // The npx of a version manager needs the node beside it. A PATH in the settings keeps its order.
    const QFileInfo program(server.command.first());
    QStringList folders = foldersOnPath(environment);
    if (const QString own = QDir::toNativeSeparators(program.path()); program.isAbsolute() && !folders.contains(own)) {
        const bool isSet = std::ranges::count(server.environment, QString("PATH"), &Setting::name) > 0;
        folders.insert(isSet ? folders.size() : 0, own);
        environment.insert("PATH", folders.join(QDir::listSeparator()));
    }
    return environment;
}

QStringList inheritedSecrets(const Server &server)
{
    QStringList found;
    const QProcessEnvironment variables = inheritedVariables(server);
    for (const QString &name : variables.keys()) {
        const QString value = variables.value(name);
        if (!isHarmlessVariable(name) && secrets::Redactor::looksSecret(name))
            found += value;
        else if (value.contains(u'@'))
            found += QUrl(value.contains(u"://") ? value : "//" + value).password();
    }
    found.removeAll(QString());
    return found;
}

QString findProgram(const Server &server)
{
    const QString &program = server.command.first();
    if (QDir::fromNativeSeparators(program).contains(u'/'))
        return QStandardPaths::findExecutable(QDir(server.workingFolder).absoluteFilePath(program));
    return QStandardPaths::findExecutable(program, searchedFolders(server));
}

bool canBeStarted(const Server &server)
{
    static const QRegularExpression viaEnv(R"(\A#! ?\S*/env +(?:-S +)?([\w.+-]+)\s)");
    QFile program(findProgram(server));
    if (program.fileName().isEmpty())
        return false;
    const QString start = QString::fromUtf8(program.open(QIODevice::ReadOnly) ? program.read(128) : QByteArray());
    const QString interpreter = start.startsWith(u"#!") ? viaEnv.match(start).captured(1) : QString();
    return interpreter.isEmpty() ||
           !QStandardPaths::findExecutable(interpreter, foldersOnPath(childEnvironment(server))).isEmpty();
}

QString missingProgramAdvice(const Server &server)
{
    return Tr::tr("Install what is missing, or give its full path. The PATH that was searched is %1. %2")
        .arg(searchedFolders(server).join(QDir::listSeparator()), loginShellProblem())
        .trimmed();
}

} // namespace mcpdesk::store

#include "app/assistants/import/Locations.h"

#include "app/assistants/Preset.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

namespace mcpdesk::assistants {

namespace {

QString applicationSettingsFolder()
{
#if defined(Q_OS_WIN)
    return qEnvironmentVariable("APPDATA");
#elif defined(Q_OS_MACOS)
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation);
#else
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation);
#endif
}

/// What the start of a pattern stands for; empty where that is not known.
QString baseOfPattern(const QString &pattern, const QString &project)
{
    const QString name = pattern.section(u'}', 0, 0).sliced(1);
    const QString base = name.startsWith(u'$') ? qEnvironmentVariable(name.sliced(1).toUtf8())
                         : name == u"home"     ? QDir::homePath()
                         : name == u"config"   ? applicationSettingsFolder()
                         : name == u"project"  ? project
                                               : QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation);
    return base.isEmpty() ? base : QDir::cleanPath(QDir(base).absolutePath());
}

QStringList pathsOfPattern(const QString &pattern, const QString &project)
{
    const QString base = baseOfPattern(pattern, project);
    const QString ending = pattern.section(u'}', 1);
    if (base.isEmpty())
        return {};
    if (!ending.contains(u'*'))
        return {QDir::cleanPath(base + ending)};
    QStringList paths;
    const QDir parent(base + ending.section(u'*', 0, 0));
    for (const QString &folder : parent.entryList(QDir::Dirs | QDir::NoDotAndDotDot))
        paths += QDir::cleanPath(parent.filePath(folder) + ending.section(u'*', 1));
    return paths;
}

/// How many characters at the end of `path` the pattern accounts for; zero if it does not fit.
qsizetype fitOfPattern(const QString &pattern, const QString &path)
{
    const QString ending = pattern.section(u'}', 1);
    // What follows a variable, such as /config.toml, says too little by itself.
    if (pattern.startsWith(u"{$")) {
        const QString base = baseOfPattern(pattern, {});
        return !base.isEmpty() && path == base + ending ? path.size() : 0;
    }
    if (!ending.contains(u'*'))
        return path.endsWith(ending) ? ending.size() : 0;
    const QRegularExpression wildcard(QRegularExpression::escape(ending).replace("\\*", "[^/]+") + "\\z");
    return wildcard.match(path).capturedLength();
}

} // namespace

QStringList existingSettingsFiles(const QString &project)
{
    QStringList paths;
    for (const Preset &preset : presets()) {
        for (const QString &pattern : preset.settingsFiles)
            paths += pathsOfPattern(pattern, project);
    }
    paths.removeDuplicates();
    paths.removeIf([](const QString &path) { return !QFileInfo(path).isFile(); });
    return paths;
}

EntryOrigin originOfFile(const QString &path)
{
    const QString absolute = QDir::cleanPath(QFileInfo(path).absoluteFilePath());
    EntryOrigin origin{.assistant = QFileInfo(path).fileName(), .file = absolute};
    qsizetype bestFit = 0;
    for (const Preset &preset : presets()) {
        for (const QString &pattern : preset.settingsFiles) {
            const qsizetype fit = fitOfPattern(pattern, absolute);
            const bool isInProject = pattern.startsWith(u"{project}") && absolute.chopped(fit) != QDir::homePath();
            if (fit == 0 || fit < bestFit || (fit == bestFit && !isInProject))
                continue;
            bestFit = fit;
            origin.assistant = preset.title;
            origin.project = isInProject ? absolute.chopped(fit) : QString();
            origin.folder = preset.startsBesideSettings ? QFileInfo(absolute).path() : origin.project;
            origin.dialect = &preset;
            origin.isInstalled = true;
        }
    }
    return origin;
}

QString projectOfWindow()
{
    const QDir current = QDir::current();
    const bool isProject =
        !current.isRoot() && current != QDir::home() && current != QDir(QCoreApplication::applicationDirPath());
    return isProject ? current.path() : QString();
}

} // namespace mcpdesk::assistants

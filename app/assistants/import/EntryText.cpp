#include "app/assistants/import/EntryText.h"

#include "app/assistants/Preset.h"
#include "app/store/References.h"

#include <QDir>
#include <QRegularExpression>

namespace mcpdesk::assistants {

namespace {

bool isOpencodeEntry(const ListedEntry &listed)
{
    const json::Value &type = listed.entry["type"];
    return (listed.origin.dialect && listed.origin.dialect->id == u"opencode") || type.is("remote") ||
           (type.is("local") && listed.entry["command"].isArray());
}

} // namespace

QString withHome(const QString &path)
{
    return path == u"~" || path.startsWith(u"~/") ? QDir::homePath() + path.sliced(1) : path;
}

QString inputReference(QString id)
{
    return "${input:" + (id.remove(u'}').isEmpty() ? "value" : id) + '}';
}

EntryText::EntryText(const ListedEntry &listed, const ReadText &read, FoundServer &found)
    : m_listed(listed), m_read(read), m_found(found), m_isOpencode(isOpencodeEntry(listed))
{
}

void EntryText::refuse(const QString &problem)
{
    if (std::exchange(m_found.state, FoundServer::State::Failed) != FoundServer::State::Failed)
        m_found.problem = problem;
}

bool EntryText::spend(qsizetype characters)
{
    m_characters += characters;
    if (m_characters > maxEntryCharacters)
        refuse(Tr::tr("It holds more than %1 MiB of text.").arg(maxEntryCharacters >> 20));
    return m_characters <= maxEntryCharacters;
}

QString EntryText::text(const json::Value &value, const QString &key, Place place)
{
    if (value.isArray() || value.isObject()) {
        refuse(Tr::tr("\"%1\" holds a list or an object where text belongs.").arg(key));
        return {};
    }
    static const QRegularExpression placeholders(R"(\$\{(?<name>[^{}]*+)\}|\A\$env:(?<whole>\w+)\z)"
                                                 R"(|\{env:(?<env>\w+)\}|\{file:(?<file>[^{}]++)\})"
                                                 R"(|(?|\$(?<bare>[A-Za-z_]\w*)|%(?<bare>[A-Z_][A-Z0-9_]{2,})%))");
    const QString written = json::plainText(value);
    if (!spend(written.size()))
        return {};
    QString text;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch &placeholder : placeholders.globalMatch(written)) {
        const QString filling = filled(placeholder, place);
        if (!spend(filling.size()))
            return {};
        text += written.sliced(copied, placeholder.capturedStart() - copied) + filling;
        copied = placeholder.capturedEnd();
    }
    return text + written.sliced(copied);
}

QString EntryText::filled(const QRegularExpressionMatch &placeholder, Place place)
{
    if (placeholder.hasCaptured(u"name"))
        return named(placeholder.captured(u"name"));
    if (placeholder.hasCaptured(u"whole"))
        return "${" + placeholder.captured(u"whole") + '}';
    // To opencode, a variable that is not set is empty.
    if (m_isOpencode && placeholder.hasCaptured(u"env"))
        return "${" + placeholder.captured(u"env") + ":-}";
    if (m_isOpencode && placeholder.hasCaptured(u"file"))
        return fileContent(placeholder.captured(u"file"), place);
    if (m_listed.origin.dialect && m_listed.origin.dialect->bareVariables && placeholder.hasCaptured(u"bare"))
        return "${" + placeholder.captured(u"bare") + '}';
    return placeholder.captured();
}

QString EntryText::named(const QString &name) const
{
    const QString key = name.section(":-", 0, 0);
    const QString &project = m_listed.origin.project;
    if (const auto known = m_listed.values.constFind(key); known != m_listed.values.cend())
        return known->size() > 1 ? inputReference(key) : known->value(0);
    if (key == u"userHome")
        return QDir::homePath();
    if (key == u"pathSeparator" || key == u"/")
        return QDir::separator();
    if (!project.isEmpty() && (key == u"workspaceFolder" || key == u"workspaceRoot" || key == u"CLAUDE_PROJECT_DIR"))
        return project;
    if (!project.isEmpty() && key == u"workspaceFolderBasename")
        return QDir(project).dirName();
    // Only the other program knows these, and they must not be sent as they are.
    static const QRegularExpression foreign(R"(\A(user_config\.|(command|config|workspaceFolder):))");
    return key.contains(foreign) ? inputReference(key) : "${" + name + '}';
}

QString EntryText::fileContent(const QString &path, Place place)
{
    const QString &settings = m_listed.origin.file;
    const QString absolute = QDir::cleanPath(QFileInfo(settings).dir().absoluteFilePath(withHome(path)));
    QString unknown = inputReference(QFileInfo(path).fileName());
    if (place != Place::Keychain) {
        note(Tr::tr("%1 is not copied, since its text would be saved outside the keychain.").arg(absolute));
        return unknown;
    }
    const Result<QByteArray> content = m_read(absolute);
    if (!content || !content->isValidUtf8()) {
        note(content ? Tr::tr("%1 is not copied, since it is not valid UTF-8.").arg(absolute) : content.error().cause);
        return unknown;
    }
    m_holdsFile = true;
    note(Tr::tr("The text of %1 is copied, and is handed to the server.").arg(absolute));
    return store::asLiteral(QString::fromUtf8(*content).trimmed());
}

std::optional<QStringList> EntryText::wholeValue(const json::Value &value) const
{
    const QString written = value.toString();
    if (!written.startsWith(u"${") || !written.endsWith(u'}'))
        return std::nullopt;
    const auto known = m_listed.values.constFind(written.sliced(2).chopped(1));
    return known == m_listed.values.cend() ? std::nullopt : std::optional(*known);
}

bool EntryText::isUnset(const json::Value &value) const
{
    const std::optional<QStringList> values = wholeValue(value);
    return values && values->size() <= 1 && values->value(0).isEmpty();
}

QStringList EntryText::arguments(const json::Value &value, const QString &key)
{
    if (const std::optional<QStringList> values = wholeValue(value))
        return spend(values->join(u' ').size()) ? *values : QStringList();
    const QString word = text(value, key);
    return {m_listed.origin.dialect && m_listed.origin.dialect->tildeInArguments ? withHome(word) : word};
}

QString EntryText::path(const json::Value &value, const QString &key)
{
    QString path = withHome(text(value, key));
    if (m_listed.origin.folder.isEmpty() || path.startsWith(u"${"))
        return path;
    return QDir::cleanPath(QDir(m_listed.origin.folder).filePath(path));
}

} // namespace mcpdesk::assistants

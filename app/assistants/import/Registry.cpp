#include "app/assistants/import/Registry.h"

#include "app/assistants/import/EntryText.h"
#include "app/assistants/import/Members.h"

#include <QRegularExpression>

namespace mcpdesk::assistants {

namespace {

struct PackageRunner {
    QString program;
    QString domain; ///< Of the public registry that the program uses.
    QString beforeVersion;
};

const json::Value &registryServerIn(const json::Value &document)
{
    return document["server"].isObject() ? document["server"] : document;
}

/// The part of a name such as `io.github.ann/notes` or `com.acme/mcp` that tells the server apart.
QString shortRegistryName(const QString &name)
{
    const QString last = name.section(u'/', -1);
    const bool saysNothing = QStringList{"mcp", "server", "mcp-server"}.contains(last);
    return saysNothing ? name.section(u'/', 0, 0).section(u'.', -1) : last;
}

/// Turns one remote or package into an entry as an assistant would hold it, named by its kind.
class RegistryEntry {
public:
    explicit RegistryEntry(const json::Value &way) : m_way(way) {}

    ListedEntry remote() &&;
    ListedEntry package() &&;

private:
    std::optional<QString> valueOf(const Members &input, const QString &id);
    QString withVariables(const QString &text, const json::Value &variables);
    QString ask(const Members &input, const QString &id);
    json::Value settings(const json::Value &inputs);
    QStringList arguments(const json::Value &inputs);
    QString packageName(const QString &type, const PackageRunner &runner);
    ListedEntry finish(const json::Value &entry);

    Members m_way;
    ListedEntry m_listed;
    QStringList m_optional;
};

QString RegistryEntry::ask(const Members &input, const QString &id)
{
    m_listed.questions.insert(id, input.peek({"description"}).toString());
    return inputReference(id);
}

QString RegistryEntry::withVariables(const QString &text, const json::Value &variables)
{
    static const QRegularExpression variable(R"((?<!\$)\{([\w.-]++)\})");
    QString filled;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch &match : variable.globalMatch(text)) {
        if (filled.size() > maxEntryCharacters)
            break;
        const Members input(variables[match.captured(1)]);
        const json::Value known = input.peek({"value", "default"});
        filled += text.sliced(copied, match.capturedStart() - copied);
        filled += known.exists() ? json::plainText(known) : ask(input, match.captured(1));
        copied = match.capturedEnd();
    }
    return filled + text.sliced(copied);
}

/// Nothing for an optional input whose value only the user knows.
std::optional<QString> RegistryEntry::valueOf(const Members &input, const QString &id)
{
    const json::Value variables = input.peek({"variables"});
    const json::Value known = input.peek({"value", "default"});
    QString value = known.exists() ? withVariables(json::plainText(known), variables) : ask(input, id);
    const auto isRequired = [](const json::Member &variable) {
        return Members(variable.value).peek({"isRequired"}).isTrue();
    };
    if (!value.contains(u"${input:") || input.peek({"isRequired"}).isTrue() ||
        std::ranges::any_of(variables.members(), isRequired))
        return value;
    m_optional += variables.isObject() && id.startsWith(u'-') ? id + ' ' + json::plainText(known) : id;
    return std::nullopt;
}

json::Value RegistryEntry::settings(const json::Value &inputs)
{
    std::vector<json::Member> settings;
    for (const json::Value &input : inputs.items())
        settings.push_back({input["name"].toString(), valueOf(Members(input), input["name"].toString())});
    return json::Value::object(std::move(settings));
}

QStringList RegistryEntry::arguments(const json::Value &inputs)
{
    QStringList words;
    for (const json::Value &item : inputs.items()) {
        const Members input(item);
        const QString option = item["type"].is("named") ? item["name"].toString() : QString();
        const bool takesValue =
            input.peek({"value", "default", "valueHint", "format", "choices", "placeholder", "description"}).exists();
        if (!option.isEmpty() && !takesValue) {
            words += option;
            continue;
        }
        const QString id = option.isEmpty() ? input.peek({"valueHint", "name"}).toString() : option;
        if (const std::optional<QString> value = valueOf(input, id.isEmpty() ? "argument" : id))
            words += option.isEmpty() ? QStringList{*value} : QStringList{option, *value};
    }
    return words;
}

ListedEntry RegistryEntry::finish(const json::Value &entry)
{
    m_listed.entry = entry;
    m_listed.leftOut = m_way.left();
    if (!m_optional.isEmpty())
        m_listed.notes += Tr::tr("These are optional, and are not set: %1.").arg(m_optional.join(", "));
    return m_listed;
}

ListedEntry RegistryEntry::remote() &&
{
    const json::Value type = m_way.take({"type", "transportType"});
    m_listed.name = type.is("sse") ? "sse" : "http";
    const QString url = withVariables(m_way.take({"url"}).toString(), m_way.take({"variables"}));
    return finish(json::Value::object({{"type", type}, {"url", url}, {"headers", settings(m_way.take({"headers"}))}}));
}

QString RegistryEntry::packageName(const QString &type, const PackageRunner &runner)
{
    QString name = m_way.take({"identifier"}).toString();
    if (name.isEmpty())
        m_listed.problem = Tr::tr("Its package has no \"identifier\".");
    const QString host = QUrl(m_way.take({"registryBaseUrl"}).toString()).authority().section(u'@', -1);
    if (!host.isEmpty() && !(u'.' + host).endsWith(u'.' + runner.domain)) {
        // The public registry may hold a stranger's package of the same name.
        if (type != u"oci")
            m_listed.problem = Tr::tr("Its package is on %1. Add the command that runs it from there.").arg(host);
        else if (!name.startsWith(host + '/'))
            name.prepend(host + '/');
    }
    const QString version = json::plainText(m_way.take({"version"}));
    const bool hasTag = type == u"oci" && name.section(u'/', -1).contains(u':');
    return version.isEmpty() || hasTag ? name : name + runner.beforeVersion + version;
}

ListedEntry RegistryEntry::package() &&
{
    static const QHash<QString, PackageRunner> runners{{"npm", {"npx", "npmjs.org", "@"}},
                                                       {"pypi", {"uvx", "pypi.org", "@"}},
                                                       {"nuget", {"dnx", "nuget.org", "@"}},
                                                       {"oci", {"docker", "docker.io", ":"}}};
    const QString type = m_way.take({"registryType"}).toString();
    const json::Value transport = m_way.take({"transport"});
    m_listed.name = type;
    if (type == u"mcpb")
        m_listed.problem = Tr::tr("It is an .mcpb bundle. Download and unpack it, then import its manifest.json.");
    else if (!runners.contains(type))
        m_listed.problem = Tr::tr("MCP Desk knows no command that runs a package of the type \"%1\".").arg(type);
    else if (transport["type"].exists() && !transport["type"].is("stdio"))
        m_listed.problem = Tr::tr("Its package listens on a port. Start it yourself, then connect to its URL.");
    if (!m_listed.problem.isEmpty())
        return m_listed;

    const PackageRunner runner = runners.value(type);
    if (m_way.peek({"runtimeHint"}).toString() == runner.program)
        m_way.take({"runtimeHint"});
    QStringList words = arguments(m_way.take({"runtimeArguments"}));
    const json::Value environment = settings(m_way.take({"environmentVariables"}));
    if (type == u"npm" && !words.contains("-y") && !words.contains("--yes"))
        words.prepend("-y");
    if (type == u"oci") {
        if (words.value(0) == u"run")
            words.removeFirst();
        words = QStringList{"run", "-i", "--rm"} + words;
        for (const json::Member &variable : environment.members())
            words += {"-e", variable.name()};
    }
    words += packageName(type, runner);
    if (type == u"nuget")
        words += {"--yes", "--"};
    words += arguments(m_way.take({"packageArguments"}));
    return finish(json::Value::object({{"command", runner.program}, {"args", words}, {"env", environment}}));
}

} // namespace

bool isRegistryServer(const json::Value &document)
{
    const json::Value &server = registryServerIn(document);
    return server["name"].isString() && (server["remotes"].at(0).isObject() || server["packages"].at(0).isObject());
}

QList<ListedEntry> listRegistryServer(const json::Value &document, const EntryOrigin &origin)
{
    const json::Value &server = registryServerIn(document);
    QList<ListedEntry> listed;
    for (const json::Value &remote : server["remotes"].items())
        listed += RegistryEntry(remote).remote();
    for (const json::Value &package : server["packages"].items())
        listed += RegistryEntry(package).package();
    const QString name = shortRegistryName(server["name"].toString());
    const auto fails = [](const ListedEntry &entry) { return !entry.problem.isEmpty(); };
    QStringList passedOver;
    for (ListedEntry &entry : listed) {
        entry.name = name + '-' + *entry.name;
        entry.origin = origin;
        if (fails(entry))
            passedOver += Tr::tr("%1 is left out. %2").arg(*entry.name, entry.problem);
    }
    // They are ways to one server, so one that works is enough.
    if (passedOver.size() < listed.size()) {
        listed.removeIf(fails);
        listed.first().name = name;
        listed.first().notes += passedOver;
    }
    return listed;
}

} // namespace mcpdesk::assistants

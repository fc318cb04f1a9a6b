#include "app/store/Server.h"

#include "app/secrets/Redactor.h"
#include "app/store/ServerSecrets.h"

namespace mcpdesk::store {
namespace {

constexpr QLatin1String stdioPrefix("stdio:");

Result<Server> parseCommand(const QString &line)
{
    const Result<QStringList> words = splitWords(line);
    if (!words)
        return fail(words.error());
    Server server{.command = *words};
    // As in a shell, NAME=value before the program is a variable.
    while (!server.command.isEmpty() && isAssignment(server.command.first())) {
        const QString word = server.command.takeFirst();
        Setting variable{word.section(u'=', 0, 0), word.section(u'=', 1)};
        variable.secret = !variable.value.isEmpty() && shownValue(variable) != variable.value;
        server.environment.removeIf([&variable](const Setting &earlier) { return earlier.name == variable.name; });
        server.environment.append(variable);
    }
    if (server.command.isEmpty() || server.command.first().isEmpty()) {
        return fail(Error::Kind::Usage, Step::Input, Tr::tr("No command follows \"stdio:\"."),
                    Tr::tr("Write it like \"stdio:node server.js\"."));
    }
    return server;
}

} // namespace

QString Server::address() const
{
    if (isStdio())
        return stdioPrefix + joinWords(command);
    return urlTemplate.isEmpty() ? urlText(url) : urlTemplate;
}

QString Server::shownAddress() const
{
    if (!unexpandedAddress.isEmpty())
        return unexpandedAddress;
    return separateSecrets(*this).server.address().replace(QUrl::toPercentEncoding(secrets::mask), secrets::mask);
}

QString Server::label() const
{
    return name.isEmpty() ? shownAddress() : name;
}

QStringList Server::secretValues() const
{
    return separateSecrets(*this).values + expandedSecrets;
}

bool isAssignment(const QString &word)
{
    const qsizetype equals = word.indexOf(u'=');
    const auto isNameLetter = [](QChar c) { return c == u'_' || (c.unicode() < 128 && c.isLetterOrNumber()); };
    return equals > 0 && !word.front().isDigit() && std::ranges::all_of(word.first(equals), isNameLetter);
}

Result<Server> parseAddress(const QString &text)
{
    const QString address = text.trimmed();
    if (address.startsWith(stdioPrefix))
        return parseCommand(address.sliced(stdioPrefix.size()));
    const QUrl url(address);
    if (url.isValid() && !url.host().isEmpty() && (url.scheme() == u"https" || url.scheme() == u"http"))
        return Server{.url = url};
    return fail(Error::Kind::Usage, Step::Input,
                Tr::tr("\"%1\" is not the address of a server.").arg(Server{.urlTemplate = address}.shownAddress()),
                Tr::tr("Give a URL that starts with https:// or http://, or \"stdio:COMMAND ARGS\"."));
}

} // namespace mcpdesk::store

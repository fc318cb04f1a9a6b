#include "app/store/ServerSecrets.h"

#include "app/secrets/PathSecrets.h"
#include "app/secrets/Redactor.h"
#include "app/secrets/detector/Detector.h"
#include "app/secrets/detector/Looks.h"
#include "app/store/References.h"

#include <QHash>
#include <QRegularExpression>
#include <ranges>

namespace mcpdesk::store {
namespace {

using secrets::Redactor;

/// Finds the credentials that people put in URLs and command lines.
class CredentialMasker {
public:
    explicit CredentialMasker(const Server &server) : m_imported(!server.importedFrom.isEmpty()) {}

    QStringList found;

    bool isSecret(const QString &value) const { return !value.isEmpty() && !(m_imported && isOnlyReferences(value)); }

    QString url(QString text)
    {
        const qsizetype scheme = text.indexOf(u"://");
        if (scheme < 0)
            return embedded(text);
        if (const qsizetype query = text.indexOf(u'?', scheme); query >= 0) {
            QStringList items = text.sliced(query + 1).split(u'&');
            for (QString &item : items)
                item = pair(item, u'=');
            text = text.first(query + 1) + items.join(u'&');
        }
        const qsizetype start = scheme + 3;
        const QString authority = text.sliced(start).section(u'/', 0, 0).section(u'?', 0, 0);
        if (const qsizetype at = authority.lastIndexOf(u'@'); at > 0) {
            // A user name without a password is a token.
            const QString user = authority.first(at);
            const qsizetype secret = isSecret(user) ? user.indexOf(u':') + 1 : 0;
            text.replace(start + secret, at - secret, value(user.sliced(secret)));
        }
        return embedded(paths(text));
    }

    /// Masks the keys in the paths of all web addresses in `text`.
    QString paths(const QString &text)
    {
        // Spares a call to an ordinary address the compiling of a pattern.
        if (text.size() - text.indexOf(u'/', text.indexOf(u"://") + 3) <= secrets::shortestSecretSegment)
            return text;
        static const QRegularExpression pathOfUrl(R"(https?://[^/?#\s"']*\K/[^?#\s"']+)");
        QString masked;
        qsizetype copied = 0;
        for (const QRegularExpressionMatch &match : pathOfUrl.globalMatch(text)) {
            QStringList segments = match.captured().split(u'/');
            for (qsizetype i = 1; i < segments.size(); ++i) {
                if (secrets::isSecretSegment(segments[i], segments[i - 1]))
                    segments[i] = value(segments[i]);
            }
            masked += text.sliced(copied, match.capturedStart() - copied) + segments.join(u'/');
            copied = match.capturedEnd();
        }
        return masked + text.sliced(copied);
    }

    QStringList command(QStringList words)
    {
        QString option;
        for (QString &text : words) {
            const bool isOption = text.startsWith(u'-');
            const QString next = isOption && !text.contains(u'=') ? text : QString();
            text = isOption ? embedded(word(text)) : argument(option, text);
            option = next;
        }
        return words;
    }

    /// The value of a header or variable that is no credential as a whole, but may hold one.
    QString setting(const QString &text) { return text.contains(u"://") ? url(text) : embedded(text); }

private:
    /// A key that only its look gives away. A UUID is more often an id.
    static bool looksLikeKey(const QString &name, const QString &text)
    {
        constexpr qsizetype shortest = 20;
        const std::string bytes = text.toStdString();
        return text.size() >= shortest && std::ranges::all_of(bytes, secrets::detector::isTokenByte) &&
               !secrets::detector::isUuid(bytes) && secrets::detector::looksRandom(bytes) &&
               Redactor::isCredential(name, text);
    }

    /// Tells a password after `-p` from a port, a package or a profile.
    static bool looksLikePassword(const QString &text)
    {
        constexpr qsizetype shortest = 8;
        const std::string bytes = text.toStdString();
        const auto capitals = std::ranges::count_if(bytes, secrets::detector::isUpper);
        const bool isMixed =
            text != text.toUpper() && capitals >= (secrets::detector::hasDigitAndLetter(bytes) ? 1 : 3);
        return text.size() >= shortest && !text.contains(u' ') && !text.startsWith(u'@') &&
               !secrets::detector::isLocation(bytes) && (isMixed || secrets::detector::looksRandom(bytes));
    }

    /// A word that is no option. `option` is the word before it, if that is one.
    QString argument(const QString &option, const QString &text)
    {
        if (namesSecret(option) || (option == u"-p" && looksLikePassword(text)))
            return value(text);
        const qsizetype colon = text.indexOf(u':');
        if ((option == u"-u" || option == u"--user") && colon > 0 && looksLikePassword(text.sliced(colon + 1)))
            return text.first(colon + 1) + value(text.sliced(colon + 1));
        const QString masked = embedded(word(text));
        const bool isPair = !text.section(u'=', 1).remove(u'=').isEmpty();
        return masked == text && !isPair && looksLikeKey(option, text) ? value(text) : masked;
    }

    static bool namesSecret(const QString &name)
    {
        const auto isPlain = [](QChar c) { return c.isLetterOrNumber() || c == u'-' || c == u'_'; };
        return std::ranges::all_of(name, isPlain) && (name == u"key" || Redactor::looksSecret(name));
    }

    QString value(const QString &text)
    {
        if (!isSecret(text))
            return text;
        const QString decoded = QUrl::fromPercentEncoding(text.toUtf8());
        // A server knows what was in a URL by its decoded value, and repeats that.
        if (!decoded.contains(QLatin1String(secrets::mask)))
            found += decoded == text ? QStringList{text} : QStringList{text, decoded};
        return secrets::mask;
    }

    QString pair(const QString &text, QChar separator)
    {
        const qsizetype at = text.indexOf(separator);
        if (at <= 0 || !(namesSecret(text.first(at)) || looksLikeKey(text.first(at), text.sliced(at + 1))))
            return text;
        return text.first(at + 1) + value(text.sliced(at + 1));
    }

    /// A URL, NAME=value, --name=value, "Name: value" or --header="Name: value".
    QString word(const QString &text)
    {
        // MySQL's clients take the password right after the option.
        if (text.startsWith(u"-p") && !text.contains(u'=') && looksLikePassword(text.sliced(2)))
            return text.first(2) + value(text.sliced(2));
        const QString masked = pair(text, u'=');
        if (masked != text || text.contains(u"://"))
            return url(masked);
        const qsizetype header = text.startsWith(u'-') ? text.indexOf(u'=') + 1 : 0;
        return text.first(header) + pair(text.sliced(header), u':');
    }

    /// Secrets inside a word that is itself JSON or a connection string.
    QString embedded(const QString &text)
    {
        QByteArray bytes = text.toUtf8();
        const std::vector<secrets::Span> spans = secrets::findRecognisedSecrets(bytes.toStdString());
        for (const secrets::Span &span : std::views::reverse(spans)) {
            const qsizetype length = span.end - span.begin;
            bytes.replace(span.begin, length, value(QString::fromUtf8(bytes.sliced(span.begin, length))).toUtf8());
        }
        return spans.empty() ? text : QString::fromUtf8(bytes);
    }

    bool m_imported;
};

/// Calls `visit(key, name, value)` for each text that belongs in the keychain as a whole.
template <class Visit> void visitSecretTexts(Server &server, Visit visit)
{
    const auto visitAll = [&](const QString &kind, QList<Setting> &settings) {
        QHash<QString, int> repeats;
        for (Setting &setting : settings) {
            const QString key = QString("%1 %2 %3").arg(kind, setting.name, QString::number(repeats[setting.name]++));
            if (setting.secret)
                visit(key, setting.name, setting.value);
        }
    };
    visitAll("header", server.headers);
    visitAll("variable", server.environment);
    visit("clientSecret", "client_secret", server.oauth.clientSecret);
}

/// The key beside `key` under which the keychain's entry keeps the masked form that was saved with it.
QString maskedKey(const char *key)
{
    return key + QString(" masked");
}

/// Whether `masked` is `whole` with masks in place of some of its parts.
bool isMaskedFrom(const QString &masked, const QString &whole)
{
    static const QRegularExpression anyMask(R"((?:\[|%5B)redacted(?:\]|%5D))");
    QStringList parts = masked.split(anyMask);
    for (QString &part : parts)
        part = QRegularExpression::escape(part);
    return whole.contains(QRegularExpression(QRegularExpression::anchoredPattern(parts.join(".+")),
                                             QRegularExpression::DotMatchesEverythingOption));
}

/// Whether `present` is still what was saved under `key`. Release 0.1.0 masked by other rules, and kept no masked form.
bool isUnedited(const json::Value &secrets, const char *key, const json::Value &present)
{
    if (const json::Value &masked = secrets[maskedKey(key)]; masked.exists() || !secrets[key].exists())
        return json::equivalent(masked, present);
    const auto texts = [](const json::Value &value) {
        return value.isArray() ? value.toStringList() : QStringList{value.toString()};
    };
    return std::ranges::equal(texts(present), texts(secrets[key]), isMaskedFrom);
}

} // namespace

QString urlText(const QUrl &url)
{
    return url.toString(QUrl::FullyEncoded);
}

SeparatedServer separateSecrets(Server server)
{
    CredentialMasker masker(server);
    json::Value secrets = json::Value::object();
    visitSecretTexts(server, [&](const QString &key, const QString &name, QString &value) {
        if (!masker.isSecret(value))
            return;
        if (Redactor::isCredential(name, value))
            masker.found.append(value);
        masker.setting(value);
        secrets.set(key, std::exchange(value, {}));
    });
    const auto separate = [&](const char *key, const json::Value &whole, const auto &applyMask) {
        const qsizetype before = masker.found.size();
        const json::Value masked = applyMask();
        if (masker.found.size() > before) {
            secrets.set(key, whole);
            secrets.set(maskedKey(key), masked);
        }
    };
    const auto separateUrl = [&](const char *key, QUrl &url) {
        if (url.hasQuery() || !url.userInfo().isEmpty() || url.path().size() > secrets::shortestSecretSegment)
            separate(key, urlText(url), [&] { return urlText(url = QUrl(masker.url(urlText(url)))); });
    };
    separateUrl("url", server.url);
    separateUrl("proxyUrl", server.route.proxyUrl);
    separate("urlTemplate", server.urlTemplate, [&] { return server.urlTemplate = masker.url(server.urlTemplate); });
    separate("command", server.command, [&] { return server.command = masker.command(server.command); });
    return {server, secrets, masker.found};
}

Server restoreSecrets(Server server, const json::Value &secrets)
{
    visitSecretTexts(server, [&](const QString &key, const QString &, QString &value) {
        if (value.isEmpty())
            value = secrets[key].toString();
    });
    for (const auto &[key, url] : {std::pair("url", &server.url), std::pair("proxyUrl", &server.route.proxyUrl)}) {
        if (isUnedited(secrets, key, urlText(*url)))
            *url = QUrl(secrets[key].toString());
    }
    if (isUnedited(secrets, "urlTemplate", server.urlTemplate))
        server.urlTemplate = secrets["urlTemplate"].toString();
    if (isUnedited(secrets, "command", server.command))
        server.command = secrets["command"].toStringList();
    server.unreadSecrets.clear();
    return server;
}

QString shownValue(const Setting &setting)
{
    if (!setting.secret)
        return setting.value;
    if (setting.value.isEmpty() || Redactor::isCredential(setting.name, setting.value))
        return secrets::mask;
    return CredentialMasker(Server()).setting(setting.value);
}

QStringList separatedParts(const Server &separated)
{
    QStringList parts;
    for (const Setting &setting : separated.headers + separated.environment) {
        if (setting.secret && setting.value.isEmpty())
            parts += setting.name;
    }
    if (holdsMask(separated))
        parts += Tr::tr("a part of its address (%1)").arg(separated.shownAddress());
    return parts.isEmpty() ? QStringList{Tr::tr("its client secret")} : parts;
}

bool holdsMask(const Server &server)
{
    const QString all = server.address() + urlText(server.route.proxyUrl);
    return QUrl::fromPercentEncoding(all.toUtf8()).contains(QLatin1String(secrets::mask));
}

} // namespace mcpdesk::store

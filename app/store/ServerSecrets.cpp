#include "app/store/ServerSecrets.h"

#include "app/secrets/NamedSecrets.h"
#include "app/secrets/PathSecrets.h"
#include "app/secrets/Redactor.h"
#include "app/store/References.h"

#include <QHash>
#include <QRegularExpression>

namespace mcpdesk::store {
namespace {

using secrets::Redactor;

/// Finds the credentials that people put in URLs and command lines.
class CredentialMasker {
public:
    enum class Paths { Mask, Keep };

    explicit CredentialMasker(const Server &server, Paths paths = Paths::Mask)
        : m_imported(!server.importedFrom.isEmpty()), m_paths(paths)
    {
    }

    QStringList found;

    bool isSecret(const QString &value) const { return !value.isEmpty() && !(m_imported && isOnlyReferences(value)); }

    QString url(QString text)
    {
        const qsizetype scheme = text.indexOf(u"://");
        if (scheme < 0)
            return text;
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
        return m_paths == Paths::Mask ? paths(text) : text;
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
        bool followsSecretOption = false;
        for (QString &text : words) {
            const bool isOption = text.startsWith(u'-');
            text = followsSecretOption && !isOption ? value(text) : embedded(word(text));
            followsSecretOption = isOption && !text.contains(u'=') && namesSecret(text);
        }
        return words;
    }

private:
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
        if (at <= 0 || !namesSecret(text.first(at)))
            return text;
        return text.first(at + 1) + value(text.sliced(at + 1));
    }

    /// A URL, NAME=value, --name=value, "Name: value" or --header="Name: value".
    QString word(const QString &text)
    {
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
        std::vector<secrets::Span> spans = secrets::findNamedSecrets(bytes, {});
        std::ranges::sort(spans, std::greater(), &secrets::Span::begin);
        qsizetype untouched = bytes.size();
        for (const secrets::Span &span : spans) {
            const qsizetype length = std::min(span.end, untouched) - span.begin;
            bytes.replace(span.begin, length, value(QString::fromUtf8(bytes.sliced(span.begin, length))).toUtf8());
            untouched = span.begin;
        }
        return spans.empty() ? text : QString::fromUtf8(bytes);
    }

    bool m_imported;
    Paths m_paths;
};

/// Calls `visit(key, value)` for each text that is secret as a whole.
template <class Visit> void visitSecretTexts(Server &server, Visit visit)
{
    const auto visitAll = [&](const QString &kind, QList<Setting> &settings) {
        QHash<QString, int> repeats;
        for (Setting &setting : settings) {
            const QString key = QString("%1 %2 %3").arg(kind, setting.name, QString::number(repeats[setting.name]++));
            if (setting.secret)
                visit(key, setting.value);
        }
    };
    visitAll("header", server.headers);
    visitAll("variable", server.environment);
    visit("clientSecret", server.oauth.clientSecret);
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
    visitSecretTexts(server, [&](const QString &key, QString &value) {
        if (!masker.isSecret(value))
            return;
        masker.found.append(value);
        secrets.set(key, std::exchange(value, {}));
    });
    const auto separate = [&](const char *key, const json::Value &whole, const auto &applyMask) {
        const qsizetype before = masker.found.size();
        applyMask();
        if (masker.found.size() > before)
            secrets.set(key, whole);
    };
    const auto separateUrl = [&](const char *key, QUrl &url) {
        if (url.hasQuery() || !url.userInfo().isEmpty() || url.path().size() > secrets::shortestSecretSegment)
            separate(key, urlText(url), [&] { url = QUrl(masker.url(urlText(url))); });
    };
    separateUrl("url", server.url);
    separateUrl("proxyUrl", server.route.proxyUrl);
    separate("urlTemplate", server.urlTemplate, [&] { server.urlTemplate = masker.url(server.urlTemplate); });
    separate("command", server.command, [&] { server.command = masker.command(server.command); });
    return {server, secrets, masker.found};
}

Server restoreSecrets(Server server, const json::Value &secrets)
{
    visitSecretTexts(server, [&](const QString &key, QString &value) {
        if (value.isEmpty())
            value = secrets[key].toString();
    });
    // Earlier releases saved an address with its path as it was.
    for (const auto paths : {CredentialMasker::Paths::Mask, CredentialMasker::Paths::Keep}) {
        CredentialMasker masker(server, paths);
        const auto restoreUrl = [&](const char *key, QUrl &url) {
            if (const QString whole = secrets[key].toString(); QUrl(masker.url(whole)) == url)
                url = QUrl(whole);
        };
        restoreUrl("url", server.url);
        restoreUrl("proxyUrl", server.route.proxyUrl);
        if (const QString whole = secrets["urlTemplate"].toString(); masker.url(whole) == server.urlTemplate)
            server.urlTemplate = whole;
        if (const QStringList whole = secrets["command"].toStringList(); masker.command(whole) == server.command)
            server.command = whole;
    }
    server.unreadSecrets.clear();
    return server;
}

QString withMaskedPaths(const QString &address)
{
    return CredentialMasker(Server()).paths(address);
}

bool holdsMask(const Server &server)
{
    const QString all = server.address() + urlText(server.route.proxyUrl);
    return QUrl::fromPercentEncoding(all.toUtf8()).contains(QLatin1String(secrets::mask));
}

} // namespace mcpdesk::store

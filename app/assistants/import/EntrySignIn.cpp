#include "app/assistants/import/EntrySignIn.h"

#include "app/assistants/Preset.h"
#include "app/net/Address.h"

#include <QCryptographicHash>

namespace mcpdesk::assistants {

namespace {

QString spaceSeparated(const json::Value &words)
{
    return words.isArray() ? words.toStringList().join(u' ') : json::plainText(words);
}

/// Codex ends a callback with a digest of the server's URL, unless the entry gives the whole callback.
QUrl withCodexSegment(QUrl callback, QUrl server)
{
    if (server.path().isEmpty())
        server.setPath("/");
    if (server.port() == (server.scheme() == u"https" ? 443 : 80))
        server.setPort(-1);
    const QByteArray digest =
        QCryptographicHash::hash(server.toEncoded(QUrl::RemoveFragment), QCryptographicHash::Sha256);
    const QString segment = '/' + digest.first(9).toBase64(QByteArray::Base64UrlEncoding);
    if (!callback.path().endsWith(segment))
        callback.setPath(callback.adjusted(QUrl::StripTrailingSlash).path() + segment);
    return callback;
}

class SignInReader {
public:
    SignInReader(store::Server &server, const ListedEntry &listed, Members &entry, EntryText &texts)
        : m_server(server), m_listed(listed), m_entry(entry), m_texts(texts), m_oauth(takeSection())
    {
    }

    QStringList read() &&;

private:
    Members takeSection();
    /// From the object for OAuth, else from the entry itself.
    json::Value take(Members::Names inSection, Members::Names inEntry);
    void readClient();
    void readCallback();

    store::Server &m_server;
    const ListedEntry &m_listed;
    Members &m_entry;
    EntryText &m_texts;
    Members m_oauth;
    store::OAuthSettings &m_settings = m_server.oauth;
};

Members SignInReader::takeSection()
{
    // These only ask for a sign-in, which happens anyway.
    if (m_entry.peek({"auth"}).is("oauth"))
        m_entry.take({"auth"});
    if (m_entry.peek({"authProviderType"}).is("dynamic_discovery"))
        m_entry.take({"authProviderType"});
    for (const char *key : {"oauth", "auth"}) {
        if (m_entry.peek({key}).isObject())
            return Members(m_entry.take({key}), QString(key) + '.');
    }
    return Members({});
}

json::Value SignInReader::take(Members::Names inSection, Members::Names inEntry)
{
    return m_oauth.peek(inSection).exists() ? m_oauth.take(inSection) : m_entry.take(inEntry);
}

QStringList SignInReader::read() &&
{
    if (m_oauth.peek({"enabled"}).isTrue())
        m_oauth.take({"enabled"});
    readClient();
    if (const QString scope = spaceSeparated(take({"scopes", "scope"}, {"scopes", "oauthScope"})); !scope.isEmpty())
        m_settings.scope = scope;
    if (const json::Value resource = take({"resource"}, {"oauthResource"}); resource.exists())
        m_settings.resource = json::plainText(resource);
    if (const QString audience = spaceSeparated(m_oauth.take({"audiences"})); !audience.isEmpty())
        m_settings.authorizationParameters += {"audience", audience, false};
    readCallback();
    return m_oauth.left();
}

void SignInReader::readClient()
{
    m_settings.clientId = m_texts.text(take({"clientId"}, {"oauthClientId", "oauthClientMetadataUrl"}), "clientId");
    m_settings.clientSecret =
        m_texts.text(take({"clientSecret"}, {"oauthClientSecret"}), "clientSecret", EntryText::Place::Keychain);
    if (m_settings.clientSecret.isEmpty() && m_entry.peek({"oauthClientSecretEnv"}).isString())
        m_settings.clientSecret = "${" + m_entry.take({"oauthClientSecretEnv"}).toString() + '}';
    if (const auto method = store::clientAuthNamed(m_entry.peek({"oauthTokenEndpointAuthMethod"}).toString())) {
        m_settings.clientAuth = *method;
        m_entry.take({"oauthTokenEndpointAuthMethod"});
    }
    if (!m_settings.clientId.isEmpty() && m_oauth.peek({"issuer"}).isString())
        m_settings.clientIssuer = m_oauth.take({"issuer"}).toString();
}

void SignInReader::readCallback()
{
    const QString ownUrl = json::plainText(take({"redirectUri", "callbackUrl"}, {"oauthRedirectUrl"}));
    const ushort ownPort = json::plainText(m_oauth.peek({"callbackPort"})).toUShort();
    // Only a client that was registered beforehand is tied to its program's usual callback.
    if (ownUrl.isEmpty() && ownPort == 0 && m_settings.clientId.isEmpty())
        return;
    const Preset *dialect = m_listed.origin.dialect;
    const QString usualUrl = m_listed.callbackUrl.isString() ? m_listed.callbackUrl.toString()
                             : dialect                       ? dialect->fixedClientCallback
                                                             : QString();
    if (ownUrl.isEmpty() && ownPort == 0 && usualUrl.isEmpty()) {
        return m_texts.note(Tr::tr("It does not say where its client is called back. If the provider refuses ours, "
                                   "put the registered callback in the server's settings."));
    }
    QUrl callback(!ownUrl.isEmpty() ? ownUrl : usualUrl.isEmpty() ? "http://localhost/callback" : usualUrl);
    if (callback.scheme() != u"http" || !net::isLoopback(callback)) {
        return m_texts.note(
            Tr::tr("Its callback is not carried over, since MCP Desk receives one only over http on loopback."));
    }
    const ushort sharedPort = json::plainText(m_listed.callbackPort).toUShort();
    if (ownPort != 0 && (ownUrl.isEmpty() || callback.port() < 0))
        callback.setPort(ownPort);
    else if (sharedPort != 0 && callback.port() < 0)
        callback.setPort(sharedPort);
    if (callback.port() == ownPort)
        m_oauth.take({"callbackPort"});
    if (ownUrl.isEmpty() && dialect && dialect->id == u"codex")
        callback = withCodexSegment(callback, m_server.url);
    m_settings.callbackUrl = callback;
    if (ownUrl.isEmpty() && ownPort == 0 && dialect) {
        const QString sentence = callback.port() < 0 ? Tr::tr("Its client is called back at %1 on any port, as in %2.")
                                                     : Tr::tr("Its client is called back at %1, as in %2.");
        m_texts.note(sentence.arg(callback.toDisplayString(), dialect->title));
    }
}

} // namespace

QStringList readSignIn(store::Server &server, const ListedEntry &listed, Members &entry, EntryText &texts)
{
    return SignInReader(server, listed, entry, texts).read();
}

} // namespace mcpdesk::assistants

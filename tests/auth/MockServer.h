#pragma once

#include "app/auth/OAuth.h"
#include "app/net/Listener.h"

#include <QSet>

namespace mcpdesk::test {

/// A protected resource and its authorization server on two loopback origins, for faults that real servers do not
/// show on demand. It approves every sign-in, makes a separate grant of each, and rotates refresh tokens.
class MockServer {
public:
    using Fields = QMap<QString, QString>;

    struct Seen {
        net::Incoming incoming;
        Fields fields; ///< Of the query and the form.
    };

    MockServer();

    QUrl url() const { return m_resource.url("/mcp"); }
    QUrl resourceUrl(const QString &path) const { return m_resource.url(path); }
    QString issuer() const { return m_issuer.url("/tenant").toString(); }
    /// Requests by path, on either origin.
    QList<Seen> seen(const QString &path) const { return m_seen.value(path); }
    /// The usual answer.
    void answer(const net::Incoming &incoming, net::Reply *reply);
    static net::Listener::Handler replying(int status, const QByteArray &body, const net::Headers &headers = {});
    /// From now on, a request for `path` that is not `acceptable` gets `refusal`.
    void refuseUnless(const QString &path, std::function<bool(const Seen &)> acceptable,
                      net::Listener::Handler refusal);

    json::Value resourceMetadata;
    json::Value serverMetadata;
    QByteArray challenge;
    QString iss; ///< What the browser brings back.
    QString neededScope;
    int lifetime = 3600;
    /// Each replaces the usual answer to the next request for its path.
    QHash<QString, net::Listener::Handler> once;
    /// The same for every request.
    QHash<QString, net::Listener::Handler> always;
    QSet<QString> clients;
    QHash<QString, QString> accessTokens;  ///< With their scopes.
    QHash<QString, QString> refreshTokens; ///< With their scopes.

private:
    void take(const net::Incoming &incoming, net::Reply *reply);
    void guard(const net::Incoming &incoming, net::Reply *reply) const;
    void authorize(const Fields &fields, net::Reply *reply);
    void issueTokens(const Fields &fields, net::Reply *reply);

    QHash<QString, QList<Seen>> m_seen;
    QHash<QString, QString> m_codes;
    int m_serial = 0;
    net::Listener m_resource;
    net::Listener m_issuer;
};

} // namespace mcpdesk::test

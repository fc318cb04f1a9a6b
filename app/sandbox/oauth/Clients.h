#pragma once

#include "app/sandbox/oauth/Policy.h"

namespace mcpdesk::sandbox {

inline const QString deviceGrantType = QStringLiteral("urn:ietf:params:oauth:grant-type:device_code");

struct Client {
    QString id;
    QString name;
    QStringList redirectUris;
    QStringList grantTypes;
    QStringList scopes; ///< The most that it may ask for.
    bool anyLoopbackPort = false;
    std::optional<Time> unconsentedSince;

    bool mayRedirectTo(const QString &uri) const;
};

/// Public clients: registered dynamically, or described by a metadata document.
class Clients {
public:
    Clients(Site &site, const Policy &policy);

    /// Null for a client that is unknown or has been dropped.
    Client *find(const QString &id);
    /// All that are advertised.
    QStringList scopes() const;
    QStringList grantTypes() const;
    /// Documents are never fetched, so they count as supported only once one has been handed in.
    bool hasDocuments() const { return m_hasDocuments; }

private:
    /// Those that a client may register for.
    QStringList openScopes() const;
    Client describedBy(const Value &metadata) const;
    void checkQuota();
    Response registerClient(const Request &request);
    Response addDocument(const Request &request);

    Site &m_site;
    const Policy &m_policy;
    std::map<QString, Client> m_clients;
    bool m_hasDocuments = false;
};

/// The scopes in a space-separated list, each once.
QStringList splitScopes(const QString &text);
bool containsAll(const QStringList &whole, const QStringList &parts);

} // namespace mcpdesk::sandbox

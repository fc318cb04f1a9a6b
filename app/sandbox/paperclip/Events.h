#pragma once

#include "app/sandbox/mcp/Catalog.h"
#include "app/sandbox/mcp/Rpc.h"
#include "app/sandbox/paperclip/Workspace.h"
#include "app/sandbox/web/Wire.h"

namespace mcpdesk::sandbox::paperclip {

/// Subscriptions to a task's events, and their delivery as signed webhooks.
class Events {
public:
    Events(Site &site, Workspace &workspace, const Value &catalog);

    Value list() const;
    Value subscribe(const Call &call);
    Value unsubscribe(const Call &call);
    void publish(const QString &event, const Value &task, const Value &data);

private:
    struct Subscription {
        QString id;
        const Grant *grant = nullptr;
        QString name;
        Value filter;
        QUrl url;
        QByteArray key;
        QByteArray previousKey;
        Time rotatedAt;
        Time verifiedAt;
        Time expiresAt;
    };

    Subscription identify(const Call &call, const Shape &shape) const;
    bool isLive(const Subscription &subscription) const;
    Posted post(const Subscription &subscription, const QString &messageId, const Value &body);
    void verify(const Subscription &subscription);
    void deliver(const QString &subscriptionId, const Value &event, int attempt);

    Site &m_site;
    Workspace &m_workspace;
    QHash<QString, Shape> m_filters;
    Value m_listings;
    Shape m_subscribeParams;
    Shape m_unsubscribeParams;
    QHash<QString, Subscription> m_subscriptions;
    QList<const Grant *> m_verifying; ///< Once for each verification under way.
    Timeline m_timeline{m_site};
};

} // namespace mcpdesk::sandbox::paperclip

#pragma once

#include "app/diagnose/bundle/Bundle.h"
#include "app/diagnose/bundle/Recording.h"
#include "app/gateway/Responder.h"

#include <QHash>

namespace mcpdesk::diagnose {

/// An MCP server that answers from one server's part of a bundle. A call that was recorded several times gets those
/// answers in order, and then the last one again. It makes nothing up: any other request gets an error, as does one
/// of whose result the bundle holds only the shape or the start.
class Mock : public gateway::Responder {
public:
    explicit Mock(const Bundle &bundle);

    void take(const gateway::Message &message, QObject *context, Callback<gateway::Answer> done) override;
    void close(QObject *context, std::function<void()> done) override;

private:
    /// A value as the key of a hash, under JSON's own equality.
    struct Key {
        json::Value value;

        bool operator==(const Key &other) const { return json::equivalent(value, other.value); }
        friend size_t qHash(const Key &key, size_t seed) { return json::equivalenceHash(key.value) ^ seed; }
    };

    /// Those calls of one tool that ignore the same arguments, since generated ids and secrets differ from run to run.
    struct CallGroup {
        QList<json::Path> ignored;
        /// Places in the bundle's calls, oldest first.
        QHash<Key, QList<qsizetype>> unanswered;

        Key keyOf(json::Value arguments) const;
    };

    json::Value responseTo(const json::Value &request);
    json::Value handshake(const json::Value &params) const;
    std::optional<qsizetype> takeCall(const json::Value &params);
    json::Value callResponse(const json::Value &request);
    json::Value recordedResponse(const json::Value &request);
    void warnOfMask(const json::Value &result, const QString &asked);

    Bundle m_bundle;
    checks::Snapshot m_catalog;
    QHash<QString, QList<CallGroup>> m_calls;
    /// By method and params.
    QHash<Key, json::Value> m_responses;
};

} // namespace mcpdesk::diagnose

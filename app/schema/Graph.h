#pragma once

#include "app/json/Compare.h"
#include "app/schema/Node.h"
#include "app/schema/Schema.h"

#include <deque>

namespace mcpdesk::schema {

/// A schema compiled into nodes, with every reference resolved. It does not change once built.
class Graph {
public:
    Graph(json::Value source, Schema::Documents documents);
    Q_DISABLE_COPY_MOVE(Graph)

    const Node &root() const { return m_nodes.front(); }
    const std::deque<Node> &nodes() const { return m_nodes; }
    bool hasDynamicRefs() const { return m_hasDynamicRefs; }
    bool hasSecrets() const { return m_hasSecrets; }

private:
    friend class KeywordReader;

    struct Reference {
        Node *from;
        QString keyword;
        QString target;
    };

    const Node *addDocument(const QString &uri, const json::Value &source, Dialect dialect);
    const Node *add(const json::Value &source, const Node &parent, json::Path steps);
    const Node *compile(Node &node);
    Resource *addResource(const QString &uri, const json::Value &source, Dialect inherited);
    Dialect dialectOf(const json::Value &source, Dialect inherited) const;
    void readIdentifiers(Node &node);

    void resolve(const Reference &reference);
    const Resource *resourceAt(const QString &uri, const Resource &from);
    const Node *followPointer(const Resource &resource, const QString &pointer);
    const json::Value *memberOf(const json::Value &object, const QString &name);

    const json::Value m_source;
    const Schema::Documents m_documents;
    std::deque<Node> m_nodes;
    std::deque<Resource> m_resources;
    bool m_hasDynamicRefs = false;
    bool m_hasSecrets = false;

    std::deque<Reference> m_unresolved;
    QHash<QString, const Resource *> m_resourceByUri;
    QHash<const json::Value *, const Node *> m_nodeBySource;
    /// Keeps thousands of references into one `$defs` linear.
    QHash<const json::Value *, json::MemberIndex> m_memberIndex;
};

} // namespace mcpdesk::schema

#pragma once

#include "app/schema/Node.h"

namespace mcpdesk::schema {

class Graph;

/// Fills one node from its source. A keyword that is written wrongly becomes a flaw of the node.
class KeywordReader {
public:
    KeywordReader(Graph &graph, Node &node);

    void read();

private:
    bool isInDialect() const;
    bool readStructure();
    bool readApplicator();
    bool readAssertion();
    bool readCount();
    void readBound();

    void readKinds();
    void readItems();
    void readProperties();
    void readDependencies();
    void readReference();

    const Node *subschema();
    const Node *subschema(const json::Member &member);
    Nodes subschemas();
    QStringList names(const json::Value &list);
    /// Records a flaw unless `holds`.
    bool expect(bool holds, const QString &shape);

    Graph &m_graph;
    Node &m_node;
    Dialect m_dialect;
    std::string_view m_keyword;
    const json::Member *m_member = nullptr;
};

} // namespace mcpdesk::schema

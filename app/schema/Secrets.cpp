#include "app/schema/Arguments.h"
#include "app/schema/Graph.h"

#include <algorithm>

namespace mcpdesk::schema {
namespace {

void collectSecrets(const Nodes &declared, const json::Value &value, json::Path &path, QList<json::Path> &found)
{
    if (declared.isEmpty() || value.isNull())
        return;
    const Nodes nodes = withAlternatives(declared);
    if (std::ranges::any_of(nodes, &Node::isSecret)) {
        found += path;
        return;
    }
    const auto descend = [&](const json::PathStep &step, const Nodes &below, const json::Value &child) {
        path += step;
        collectSecrets(below, child, path, found);
        path.removeLast();
    };
    for (const json::Member &member : value.members()) {
        const QString name = member.name();
        Nodes below;
        Nodes unevaluated;
        for (const Node *node : nodes) {
            below += node->forMember(name);
            unevaluated += node->unevaluatedProperties;
        }
        descend(name, below.isEmpty() ? unevaluated : below, member.value);
    }
    for (qsizetype index = 0; index < std::ssize(value.items()); ++index) {
        Nodes below;
        for (const Node *node : nodes)
            below << (node->forItem(index) ? node->forItem(index) : node->unevaluatedItems) << node->contains;
        descend(index, below, value.at(index));
    }
}

} // namespace

QList<json::Path> secretPaths(const Schema &schema, const json::Value &value)
{
    const Graph &graph = schema.graph();
    QList<json::Path> found;
    json::Path path;
    if (value.exists() && graph.hasSecrets())
        collectSecrets({&graph.root()}, value, path, found);
    return found;
}

} // namespace mcpdesk::schema

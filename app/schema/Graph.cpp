#include "app/schema/Graph.h"

#include "app/schema/KeywordReader.h"

#include <QUrl>
#include <algorithm>

namespace mcpdesk::schema {
namespace {

QString withoutFragment(const QString &uri)
{
    return uri.section(u'#', 0, 0);
}

QString fragmentOf(const QString &uri)
{
    return QUrl::fromPercentEncoding(uri.section(u'#', 1).toUtf8());
}

QString absoluteUri(const QString &uri, const Resource &base)
{
    return QUrl(base.uri).resolved(QUrl(uri)).toString();
}

} // namespace

Graph::Graph(json::Value source, Schema::Documents documents)
    : m_source(source.exists() ? std::move(source) : json::Value(true)), m_documents(std::move(documents))
{
    addDocument("schema:/", m_source, {});
    // Resolving may compile more, and so add references.
    for (; !m_unresolved.empty(); m_unresolved.pop_front())
        resolve(m_unresolved.front());
}

const Node *Graph::addDocument(const QString &uri, const json::Value &source, Dialect dialect)
{
    return compile(m_nodes.emplace_back(Node{.source = &source, .resource = addResource(uri, source, dialect)}));
}

const Node *Graph::add(const json::Value &source, const Node &parent, json::Path steps)
{
    return compile(m_nodes.emplace_back(
        Node{.source = &source, .resource = parent.resource, .parent = &parent, .stepsFromParent = std::move(steps)}));
}

const Node *Graph::compile(Node &node)
{
    m_nodeBySource.insert(node.source, &node);
    m_hasSecrets = m_hasSecrets || node.isSecret();
    readIdentifiers(node);
    KeywordReader(*this, node).read();
    return &node;
}

Resource *Graph::addResource(const QString &uri, const json::Value &source, Dialect inherited)
{
    Resource &resource =
        m_resources.emplace_back(Resource{.uri = uri, .dialect = dialectOf(source, inherited), .source = &source});
    if (!m_resourceByUri.contains(uri))
        m_resourceByUri.insert(uri, &resource);
    return &resource;
}

Dialect Graph::dialectOf(const json::Value &source, Dialect inherited) const
{
    const QString uri = withoutFragment(source["$schema"].toString());
    if (uri.isEmpty())
        return inherited;
    if (uri.contains(u"json-schema.org/draft-0"))
        return {.draft = Dialect::Draft::Draft7};
    if (uri.contains(u"json-schema.org/draft/2019-09"))
        return {.draft = Dialect::Draft::Draft2019};
    const json::Value vocabularies = m_documents.value(uri)["$vocabulary"];
    const auto isValidation = [](const json::Member &entry) { return entry.name().endsWith(u"/vocab/validation"); };
    return {.validates = !vocabularies.exists() || std::ranges::any_of(vocabularies.members(), isValidation)};
}

void Graph::readIdentifiers(Node &node)
{
    const json::Value &source = *node.source;
    const bool besideDraft7Ref = node.resource->dialect.draft == Dialect::Draft::Draft7 && source["$ref"].exists();
    const QString id = besideDraft7Ref ? QString() : source["$id"].toString();
    if (const QString uri = withoutFragment(id); !uri.isEmpty()) {
        node.resource = addResource(absoluteUri(uri, *node.resource), source, node.resource->dialect);
    }

    const QString dynamicAnchor = source["$dynamicAnchor"].toString();
    for (const QString &anchor : {id.isEmpty() ? id : fragmentOf(id), source["$anchor"].toString(), dynamicAnchor}) {
        if (!anchor.isEmpty())
            node.resource->anchors.insert(anchor, &node);
    }
    // The `$recursiveAnchor` of 2019-09 is a dynamic anchor without a name.
    if (!dynamicAnchor.isEmpty() || source["$recursiveAnchor"].isTrue())
        node.resource->dynamicAnchors.insert(dynamicAnchor, &node);
}

void Graph::resolve(const Reference &reference)
{
    Node &from = *reference.from;
    const QString fragment = fragmentOf(reference.target);
    const Node *target = nullptr;
    if (const Resource *resource = resourceAt(withoutFragment(reference.target), *from.resource)) {
        const bool isPointer = fragment.isEmpty() || fragment.startsWith(u'/');
        target = isPointer ? followPointer(*resource, fragment) : resource->anchors.value(fragment);
    }

    if (!target) {
        from.flaws.push_back(
            {reference.keyword, Tr::tr("The reference %1 leads to nothing in this schema.").arg(reference.target)});
    } else if (reference.keyword == u"$ref") {
        from.ref = target;
    } else {
        from.dynamicRef = target;
        if (target->resource->dynamicAnchors.value(fragment) == target)
            from.dynamicAnchor = fragment;
        m_hasDynamicRefs = true;
    }
}

const Resource *Graph::resourceAt(const QString &uri, const Resource &from)
{
    if (uri.isEmpty())
        return &from;
    const QString absolute = absoluteUri(uri, from);
    if (const Resource *known = m_resourceByUri.value(absolute); known)
        return m_nodeBySource.value(known->source)->resource;
    const auto document = m_documents.find(absolute);
    return document == m_documents.end() ? nullptr : addDocument(absolute, *document, from.dialect)->resource;
}

const Node *Graph::followPointer(const Resource &resource, const QString &pointer)
{
    const json::Value *value = resource.source;
    const Node *nearest = m_nodeBySource.value(value);
    json::Path steps;
    for (QString token : pointer.split(u'/').sliced(1)) {
        if (value->isArray()) {
            bool isIndex = false;
            const qsizetype index = token.toLongLong(&isIndex);
            value = isIndex ? &value->at(index) : nullptr;
            steps += index;
        } else {
            value = memberOf(*value, token.replace("~1", "/").replace("~0", "~"));
            steps += token;
        }
        if (!value || !value->exists())
            return nullptr;
        if (const Node *node = m_nodeBySource.value(value)) {
            nearest = node;
            steps.clear();
        }
    }
    // A pointer may lead under a keyword that we do not know, such as OpenAPI's `components`.
    return steps.isEmpty() ? nearest : add(*value, *nearest, steps);
}

const json::Value *Graph::memberOf(const json::Value &object, const QString &name)
{
    json::MemberIndex &index = m_memberIndex[&object];
    if (index.isEmpty())
        index = json::byName(object);
    return index.value(name);
}

} // namespace mcpdesk::schema

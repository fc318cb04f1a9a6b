#include "app/schema/Evaluator.h"

#include <algorithm>

namespace mcpdesk::schema {
namespace {

class DefectFinder {
public:
    explicit DefectFinder(const Graph &graph) : m_graph(graph) {}

    std::vector<Problem> run()
    {
        for (const Node &node : m_graph.nodes()) {
            m_node = &node;
            for (const Flaw &flaw : node.flaws)
                add(flaw.keyword, flaw.reason);
            checkAnnotations();
            checkPatterns();
            checkRanges();
            checkRequired();
            checkDefault();
        }
        return std::move(m_defects);
    }

private:
    void add(const QString &keyword, const QString &message)
    {
        if (m_defects.size() == Evaluator::maxFindings)
            return;
        const json::Path path = m_node->location();
        m_defects.push_back({keyword.isEmpty() ? path : path + json::Path{keyword}, keyword, message});
    }

    void checkAnnotations()
    {
        for (const char *keyword : {"title", "description", "format", "$id", "$schema"}) {
            if (const json::Value &value = (*m_node->source)[keyword]; value.exists() && !value.isString())
                add(keyword, Tr::tr("In a schema, \"%1\" must be %2.").arg(keyword, Tr::tr("a string")));
        }
        if (m_node->nullable && !m_node->admits(Kind::Null))
            add("nullable", Tr::tr("\"nullable\" is OpenAPI, not JSON Schema. Add \"null\" to the type instead."));
    }

    void checkPatterns()
    {
        const auto check = [&](const char *keyword, const Pattern &pattern) {
            if (!pattern.error().isEmpty())
                add(keyword, wording::doesNotCompile(pattern));
        };
        if (m_node->pattern)
            check("pattern", *m_node->pattern);
        for (const PatternNode &entry : m_node->patternProperties)
            check("patternProperties", entry.pattern);
    }

    void checkRanges()
    {
        const QString crossed = Tr::tr("The lower bound is above the upper one, so no value fits.");
        for (const auto &[keyword, range] :
             {std::pair("minLength", m_node->length), std::pair("minItems", m_node->itemCount),
              std::pair("minProperties", m_node->propertyCount)}) {
            if (range.min > range.max)
                add(keyword, crossed);
        }
        for (const Bound &lower : m_node->bounds) {
            const auto crosses = [&](const Bound &upper) {
                return !upper.isLower && !(upper.admits(json::Decimal(lower.limit.spelling())) &&
                                           lower.admits(json::Decimal(upper.limit.spelling())));
            };
            if (lower.isLower && std::ranges::any_of(m_node->bounds, crosses))
                add(lower.keyword(), crossed);
        }
        for (const Members &listed : m_node->memberLists) {
            const auto isAdmitted = [&](const json::Value &member) { return m_node->admits(kindOf(member)); };
            if (std::ranges::none_of(listed.values(), isAdmitted))
                add(listed.keyword(), Tr::tr("It lists no value of the admitted type, so no value fits."));
        }
    }

    void checkRequired()
    {
        for (const QString &name : m_node->required) {
            if (std::ranges::any_of(m_node->forMember(name), &Node::admitsNothing))
                add("required", Tr::tr("%1 is required but not allowed, so no object fits.").arg(name));
        }
    }

    void checkDefault()
    {
        const json::Value &value = (*m_node->source)["default"];
        if (!value.exists())
            return;
        if (const Report report = Evaluator::validate(m_graph, *m_node, value, m_budget); !report.isValid())
            add("default", Tr::tr("The schema refuses its own default. %1").arg(report.problems.front().toString()));
    }

    const Graph &m_graph;
    const Node *m_node = nullptr;
    std::vector<Problem> m_defects;
    Budget m_budget;
};

} // namespace

std::vector<Problem> Schema::defects() const
{
    return DefectFinder(graph()).run();
}

} // namespace mcpdesk::schema

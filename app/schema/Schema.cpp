#include "app/schema/Schema.h"

#include "app/schema/Evaluator.h"

#include <mutex>

namespace mcpdesk::schema {

QString Problem::toString() const
{
    return path.isEmpty() ? message : QString("%1: %2").arg(json::toString(path), message);
}

Result<> Report::toResult() const
{
    if (isValid())
        return {};
    QStringList sentences;
    for (const Problem &problem : problems)
        sentences += problem.toString();
    return fail(Error::Kind::Refused, Step::Input, sentences.join(u'\n'), Tr::tr("Correct the value and try again."));
}

struct Schema::Shared {
    json::Value source;
    Documents documents;
    std::once_flag compiled;
    std::unique_ptr<Graph> graph;
};

Schema::Schema() : Schema(json::Value()) {}

Schema::Schema(json::Value source, Documents documents) : m_shared(std::make_shared<Shared>())
{
    m_shared->source = std::move(source);
    m_shared->documents = std::move(documents);
}

const json::Value &Schema::source() const
{
    return m_shared->source;
}

const Graph &Schema::graph() const
{
    Shared &shared = *m_shared;
    std::call_once(shared.compiled, [&] { shared.graph = std::make_unique<Graph>(shared.source, shared.documents); });
    return *shared.graph;
}

Report Schema::validate(const json::Value &value) const
{
    return Evaluator::validate(graph(), graph().root(), value);
}

} // namespace mcpdesk::schema

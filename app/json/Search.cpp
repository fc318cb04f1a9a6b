#include "app/json/Search.h"

#include <algorithm>

namespace mcpdesk::json {

bool Search::matchesScalar(const Value &value) const
{
    return !value.isArray() && !value.isObject() && m_matcher.indexIn(plainText(value)) >= 0;
}

bool Search::matchesValues(const Value &value) const
{
    return matchesScalar(value) ||
           std::ranges::any_of(value.items(), [this](const Value &item) { return matchesValues(item); }) ||
           std::ranges::any_of(value.members(), [this](const Member &member) { return matchesValues(member.value); });
}

std::vector<Search::Position> Search::positions(const Value &root, qsizetype limit) const
{
    std::vector<Position> found;
    Position position;
    if (matchesScalar(root))
        found.push_back(position);
    collect(root, position, limit, found);
    return found;
}

void Search::collect(const Value &parent, Position &position, qsizetype limit, std::vector<Position> &found) const
{
    for (qsizetype i = 0; i < parent.size() && std::ssize(found) < limit; ++i) {
        const Value &child = parent.isObject() ? parent.members()[i].value : parent.at(i);
        position.push_back(i);
        if (matchesScalar(child) || (parent.isObject() && matchesScalar(parent.members()[i].key)))
            found.push_back(position);
        collect(child, position, limit, found);
        position.pop_back();
    }
}

} // namespace mcpdesk::json

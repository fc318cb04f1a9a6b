#include "app/json/Compare.h"

#include "app/json/Decimal.h"

#include <algorithm>

namespace mcpdesk::json {
namespace {

bool equivalentObjects(const Value &left, const Value &right)
{
    const auto ours = byName(left);
    const auto theirs = byName(right);
    return ours.size() == theirs.size() && std::all_of(ours.keyValueBegin(), ours.keyValueEnd(), [&](auto member) {
               const Value *other = theirs.value(member.first);
               return other && equivalent(*member.second, *other);
           });
}

class Differ {
public:
    std::vector<Difference> differences;

    void compare(const Value &before, const Value &after)
    {
        if (before == after)
            return;
        if (before.isObject() && after.isObject())
            compareObjects(before, after);
        else if (before.isArray() && after.isArray())
            compareArrays(before.items(), after.items());
        else if (!equivalent(before, after))
            differences.push_back({m_path, before, after});
    }

private:
    void compareAt(const PathStep &step, const Value &before, const Value &after)
    {
        m_path += step;
        compare(before, after);
        m_path.removeLast();
    }

    void compareObjects(const Value &before, const Value &after)
    {
        auto earlier = byName(before);
        auto later = byName(after);
        const Value missing;
        for (const Value *side : {&before, &after}) {
            for (const Member &member : side->members()) {
                const QString name = member.name();
                const Value *was = earlier.take(name);
                const Value *is = later.take(name);
                compareAt(name, was ? *was : missing, is ? *is : missing);
            }
        }
    }

    void compareArrays(std::span<const Value> before, std::span<const Value> after)
    {
        size_t shared = std::min(before.size(), after.size());
        size_t start = 0;
        while (start < shared && before[start] == after[start])
            ++start;
        for (; shared > start && before.back() == after.back(); --shared) {
            before = before.first(before.size() - 1);
            after = after.first(after.size() - 1);
        }
        for (size_t i = start; i < std::max(before.size(), after.size()); ++i)
            compareAt(qsizetype(i), i < before.size() ? before[i] : Value(), i < after.size() ? after[i] : Value());
    }

    Path m_path;
};

} // namespace

MemberIndex byName(const Value &object)
{
    MemberIndex values;
    values.reserve(std::ssize(object.members()));
    for (const Member &member : object.members())
        values.insert(member.name(), &member.value);
    return values;
}

bool equivalent(const Value &left, const Value &right)
{
    if (left.type() != right.type())
        return false;
    switch (left.type()) {
    case Value::Type::Number:
        return left == right || Decimal(left.spelling()) == Decimal(right.spelling());
    case Value::Type::String:
        return left == right || left.toString() == right.toString();
    case Value::Type::Array:
        return std::ranges::equal(left.items(), right.items(), equivalent);
    case Value::Type::Object:
        return equivalentObjects(left, right);
    default:
        return left == right;
    }
}

size_t equivalenceHash(const Value &value)
{
    size_t hash = qHashMulti(0, static_cast<int>(value.type()), value.isTrue(), value.toString());
    if (value.isNumber()) {
        const Decimal number(value.spelling());
        return qHashMulti(hash, number.negative, std::hash<std::string>()(number.digits), number.exponent);
    }
    for (const Value &item : value.items())
        hash = qHash(equivalenceHash(item), hash);
    const auto members = byName(value);
    for (auto member = members.begin(); member != members.end(); ++member)
        hash += qHash(member.key(), equivalenceHash(*member.value()));
    return hash;
}

std::vector<Difference> diff(const Value &before, const Value &after)
{
    Differ differ;
    differ.compare(before, after);
    return std::move(differ.differences);
}

} // namespace mcpdesk::json

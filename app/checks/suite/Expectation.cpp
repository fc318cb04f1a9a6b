#include "app/checks/suite/Expectation.h"

#include "app/json/Decimal.h"
#include "app/reports/Text.h"
#include "app/schema/Schema.h"

#include <QRegularExpression>

namespace mcpdesk::checks {

namespace {

using json::Value;

/// Text holds a part, an array an item, and an object some members.
bool holdsPart(const Value &whole, const Value &part)
{
    if (whole.isString())
        return part.isString() && whole.toString().contains(part.toString());
    const auto fits = [](const Value &actual, const Value &wanted) {
        return wanted.isObject() ? actual.isObject() && holdsPart(actual, wanted) : json::equivalent(actual, wanted);
    };
    if (whole.isArray())
        return std::ranges::any_of(whole.items(), [&](const Value &item) { return fits(item, part); });
    return whole.isObject() && part.isObject() && std::ranges::all_of(part.members(), [&](const json::Member &member) {
               return fits(whole[member.name()], member.value);
           });
}

bool isAtLeast(const Value &left, const Value &right)
{
    return left.isNumber() && right.isNumber() && json::Decimal(left.spelling()) >= json::Decimal(right.spelling());
}

bool hasLength(const Value &actual, const Value &length)
{
    if (actual.isString())
        return length.toInteger() == actual.toString().toUcs4().size();
    return (actual.isArray() || actual.isObject()) && length.toInteger() == actual.size();
}

bool matchesPattern(const Value &actual, const Value &pattern)
{
    return actual.isString() &&
           QRegularExpression(pattern.toString()).match(reports::wellFormed(actual.toString())).hasMatch();
}

struct ValueTest {
    const char *name;
    bool (*holds)(const Value &actual, const Value &operand);
    bool (*accepts)(const Value &operand);
};

const std::vector<ValueTest> &valueTests()
{
    using V = const Value &;
    constexpr auto anything = [](V) { return true; };
    constexpr auto number = [](V operand) { return operand.isNumber() || operand.toString().startsWith(u"${"); };
    static const std::vector<ValueTest> tests{
        {"equals", json::equivalent, anything},
        {"notEquals", [](V actual, V other) { return actual.exists() && !json::equivalent(actual, other); }, anything},
        {"contains", holdsPart, anything},
        {"notContains",
         [](V actual, V part) {
             return (actual.isString() || actual.isArray() || actual.isObject()) && !holdsPart(actual, part);
         },
         anything},
        {"matches", matchesPattern,
         [](V text) { return text.isString() && QRegularExpression(text.toString()).isValid(); }},
        {"exists", [](V actual, V wanted) { return actual.exists() == wanted.isTrue(); },
         [](V flag) { return flag.isBool(); }},
        {"length", hasLength, number},
        {"min", isAtLeast, number},
        {"max", [](V actual, V most) { return isAtLeast(most, actual); }, number},
        {"schema",
         [](V actual, V source) { return actual.exists() && schema::Schema(source).validate(actual).isValid(); },
         [](V source) { return source.isObject() && schema::Schema(source).defects().empty(); }},
    };
    return tests;
}

const ValueTest *valueTest(const QString &name)
{
    const auto found = std::ranges::find_if(valueTests(), [&name](const ValueTest &test) { return name == test.name; });
    return found == valueTests().end() ? nullptr : &*found;
}

} // namespace

tl::expected<QList<Expectation>, QString> readExpectations(const json::Value &entry)
{
    const Result<json::Path> path = json::parsePath(entry["path"].toString());
    if (!entry["path"].isString() || !path)
        return tl::unexpected(Tr::tr("Each entry of \"expect\" needs a \"path\" such as data.items[0].id."));
    QStringList names;
    for (const ValueTest &test : valueTests())
        names += test.name;
    QList<Expectation> expectations;
    for (const json::Member &member : entry.members()) {
        if (member.key.is("path"))
            continue;
        const ValueTest *test = valueTest(member.name());
        if (!test)
            return tl::unexpected(Tr::tr("\"%1\" is no test. The tests are: %2.").arg(member.name(), names.join(", ")));
        if (!test->accepts(member.value))
            return tl::unexpected(Tr::tr("\"%1\" cannot take %2.").arg(member.name(), reports::brief(member.value)));
        expectations += {*path, member.name(), member.value};
    }
    if (expectations.isEmpty())
        return tl::unexpected(Tr::tr("An entry of \"expect\" has no test. The tests are: %1.").arg(names.join(", ")));
    return expectations;
}

json::Value toJson(const Expectation &expectation)
{
    return Value::object({{"path", json::toString(expectation.path)}, {expectation.test, expectation.operand}});
}

bool holds(const Expectation &expectation, const json::Value &subject)
{
    return valueTest(expectation.test)->holds(json::find(subject, expectation.path), expectation.operand);
}

QString complaint(const Expectation &expectation, const json::Value &subject)
{
    const Value &actual = json::find(subject, expectation.path);
    return Tr::tr("%1: expected %2 %3, but found %4.")
        .arg(json::toString(expectation.path), expectation.test, reports::brief(expectation.operand),
             reports::brief(actual));
}

} // namespace mcpdesk::checks

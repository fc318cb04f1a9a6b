#include "app/schema/Arguments.h"
#include "app/schema/Evaluator.h"
#include "app/schema/Table.h"
#include "app/schema/Variants.h"
#include "tests/fuzz/targets/Target.h"

namespace mcpdesk::fuzz {
namespace {

/// A union can bring a field many times over, so a walk stops after this many.
constexpr int mostWalkedFields = 24;

void checkVerdicts(const schema::Schema &schema, const json::Value &value)
{
    const schema::Report report = schema.validate(value);
    for (const schema::Problem &problem : report.problems) {
        require(!problem.message.isEmpty(), "a problem says what is wrong");
        require(json::find(value, problem.path.mid(0, problem.path.size() - 1)).exists(), "a problem has a place");
    }
    for (const json::Path &path : schema::secretPaths(schema, value))
        require(json::find(value, path).exists(), "a secret has a place");

    static const json::Value negation = json::parse(R"({"not":{"$ref":"other:/"}})").value();
    const schema::Report negated = schema::Schema(negation, {{"other:/", schema.source()}}).validate(value);
    require(report.isValid() || negated.isValid(), "no value is refused by a schema and by its negation");
    if (report.unchecked.empty() && negated.unchecked.empty()) {
        require(report.isValid() != negated.isValid(), "a value fits either a schema or its negation");
        require(report.isValid() == schema::Evaluator::accepts(schema.graph(), {&schema.graph().root()}, value),
                "explaining does not change the verdict");
    }
}

/// Asks of a field all that a form does, and goes down along `value`.
void walkField(const schema::Field &field, const json::Value &value, int &fieldsLeft)
{
    if (--fieldsLeft < 0)
        return;
    const std::vector<schema::Field> variants = field.variants();
    QStringList names = schema::variantNames(variants);
    require(names.removeDuplicates() == 0 && names.size() == std::ssize(variants), "each variant has its own name");
    require(!schema::typeText(variants).isEmpty(), "a field has a type to show");
    std::ignore = std::tuple(field.title(), field.example(), field.isSecret(), field.isBase64(), field.isLongText(),
                             schema::startValue(field));

    const QString typed = json::plainText(value);
    const json::Value read = schema::readText(variants, typed);
    require(read.isString() ? read.toString() == typed : json::equivalent(read, json::parse(typed).value()),
            "typed text is sent as that text, or as the JSON that it spells");
    if (variants.empty())
        return;
    const schema::Field variant = variants.at(schema::variantOf(variants, value).value_or(0)).applied(value);
    std::ignore = std::tuple(variant.constraints(), variant.conditionalProperties(), variant.admitsOtherMembers(),
                             variant.maxItems());
    for (const schema::Property &property : variant.properties())
        walkField(property.field, value[property.name], fieldsLeft);
    for (qsizetype index = 0; index < std::ssize(value.items()); ++index)
        walkField(variant.item(index), value.at(index), fieldsLeft);
}

void checkArguments(const schema::Schema &schema, const json::Value &object)
{
    QStringList exact;
    QStringList typed;
    for (const json::Member &member : object.members()) {
        json::Path path{member.name()};
        exact += json::toString(path) + ":=" + QString::fromUtf8(json::print(member.value));
        for (const json::Value *inner = &json::find(object, path); inner->size() > 0; inner = &json::find(object, path))
            path += inner->isArray() ? json::PathStep(qsizetype{0}) : inner->members().front().name();
        typed += json::toString(path) + u'=' + json::plainText(json::find(object, path));
    }
    const json::Value built = schema::buildArguments(schema, {}, exact).value().value;
    for (const json::Member &member : object.members())
        require(built[member.name()] == object[member.name()], "a field given as JSON is sent as it was given");
    std::ignore = schema::buildArguments(schema, {}, typed);
}

/// An array of a schema and the values to try on it.
void runSchema(const QByteArray &input)
{
    const json::Value parts = json::parse(input).value_or(json::Value());
    if (!parts.at(0).exists())
        return;
    const schema::Schema schema(parts.at(0));
    for (const schema::Problem &defect : schema.defects())
        require(!defect.message.isEmpty(), "a defect says what is wrong");
    for (const schema::Row &row : schema::table(schema))
        require(!row.path.isEmpty(), "a row names its field");

    constexpr qsizetype mostValues = 4;
    for (const json::Value &value : parts.items().subspan(1, std::min(parts.size() - 1, mostValues)))
        checkVerdicts(schema, value);
    int fieldsLeft = mostWalkedFields;
    walkField(schema::Field(schema), parts.at(1), fieldsLeft);
    checkArguments(schema, parts.at(1));
}

} // namespace

const Target schemaTarget{.run = runSchema, .takesJson = true};

} // namespace mcpdesk::fuzz

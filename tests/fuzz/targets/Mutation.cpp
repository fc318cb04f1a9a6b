#include "tests/fuzz/targets/Mutation.h"

#include "app/json/Path.h"
#include "tests/fuzz/targets/Target.h"

#include <random>

namespace mcpdesk::fuzz {
namespace {

void collectPlaces(const json::Value &value, const json::Path &path, QList<json::Path> &places)
{
    places += path;
    for (qsizetype index = 0; index < std::ssize(value.items()); ++index)
        collectPlaces(value.at(index), path + json::Path{index}, places);
    for (const json::Member &member : value.members())
        collectPlaces(member.value, path + json::Path{member.name()}, places);
}

json::Path anyPlace(const json::Value &root, std::mt19937 &random)
{
    QList<json::Path> places;
    collectPlaces(root, {}, places);
    return places.at(static_cast<qsizetype>(random() % places.size()));
}

json::Value respelled(const json::Value &value, const MutateText &mutateText)
{
    if (value.isString())
        return textOf(mutateText(value.toUtf8()));
    const QByteArray text = mutateText(value.size() > 0 ? QByteArray("0") : json::print(value));
    return json::parse(text).value_or(textOf(text));
}

} // namespace

QByteArray mutateJson(const QByteArray &input, const QByteArray &donor, unsigned seed, const MutateText &mutateText)
{
    const Result<json::Value> root = json::parse(input);
    const Result<json::Value> other = json::parse(donor);
    if (!root || !other)
        return {};
    std::mt19937 random(seed);
    const json::Path place = anyPlace(*root, random);
    const json::Path source = anyPlace(*other, random);
    const json::Value &graft = json::find(*other, source);
    const QString *graftName = source.isEmpty() ? nullptr : std::get_if<QString>(&source.last());

    json::Value part = json::find(*root, place);
    const auto choice = random() % 8;
    if (choice == 0)
        part = {};
    else if (choice > 2 && part.isObject())
        part.set(graftName && choice > 3 ? *graftName : textOf(mutateText("a")), graft);
    else if (choice > 2 && part.isArray())
        part.append(graft);
    else
        part = choice % 2 == 0 ? graft : respelled(part, mutateText);
    return json::print(json::withValueAt(*root, place, part).value_or(json::Value()));
}

} // namespace mcpdesk::fuzz

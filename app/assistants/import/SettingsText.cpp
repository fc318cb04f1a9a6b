#include "app/assistants/import/SettingsText.h"

#include "app/reports/Files.h"

#include <algorithm>
#include <json/reader.h>

namespace mcpdesk::assistants {

namespace {

/// JsonCpp sorts members and respells numbers, but it remembers where in `text` each value stood.
json::Value asWritten(const Json::Value &value, const QByteArray &text)
{
    if (value.isString())
        return QString::fromStdString(value.asString());
    if (value.isBool())
        return value.asBool();
    if (value.isNull())
        return {};
    if (value.isNumeric()) {
        const qsizetype length = value.getOffsetLimit() - value.getOffsetStart();
        // JsonCpp also takes 007 and 1. for numbers.
        const QString spelling = QString::fromUtf8(text.mid(value.getOffsetStart(), length));
        return json::Value::number(spelling).exists() ? json::Value::number(spelling) : spelling;
    }
    if (value.isArray()) {
        std::vector<json::Value> items;
        for (const Json::Value &item : value)
            items.push_back(asWritten(item, text));
        return json::Value::array(std::move(items));
    }
    std::vector<std::string> names = value.getMemberNames();
    std::ranges::sort(names, {}, [&value](const std::string &name) { return value[name].getOffsetStart(); });
    std::vector<json::Member> members;
    members.reserve(names.size());
    for (const std::string &name : names)
        members.push_back({QString::fromStdString(name), asWritten(value[name], text)});
    return json::Value::object(std::move(members));
}

} // namespace

Result<json::Value> parseRelaxedJson(const QByteArray &text, const QString &path, QStringList *notes)
{
    Json::CharReaderBuilder builder;
    builder["collectComments"] = false;
    builder["failIfExtra"] = true;
    builder["rejectDupKeys"] = notes != nullptr;
    builder["skipBom"] = false; // It would shift the offsets.
    builder["stackLimit"] = json::maxDepth;
    // Its own option for trailing commas fails where a comment follows the comma. This one gives a null, left out.
    builder["allowDroppedNullPlaceholders"] = true;
    const std::unique_ptr<Json::CharReader> reader(builder.newCharReader());
    Json::Value root;
    std::string problem;
    try {
        if (reader->parse(text.begin(), text.end(), &root, &problem))
            return asWritten(root, text);
    } catch (const Json::Exception &) {
        return reports::wrongFile(path, Tr::tr("It nests deeper than %n levels.", nullptr, json::maxDepth));
    }
    const QStringList lines = QString::fromStdString(problem).split('\n');
    const QString place = lines.value(0).mid(2);
    const QString fault = lines.value(1).trimmed();
    if (notes && fault.startsWith(u"Duplicate key: ")) {
        *notes +=
            path + ": " +
            Tr::tr("The key %1 is there twice, and only the last counts (%2).").arg(fault.section(u' ', 2), place);
        return parseRelaxedJson(text, path);
    }
    return reports::wrongFile(path, Tr::tr("It is not JSON. %1: %2").arg(place, fault), Tr::tr("Correct that place."));
}

} // namespace mcpdesk::assistants

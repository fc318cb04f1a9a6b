#include "app/assistants/import/SettingsText.h"
#include "app/reports/Files.h"

#include <QRegularExpression>
#include <sstream>
#include <toml++/toml.h>

namespace mcpdesk::assistants {

namespace {

constexpr int maxTomlKeyParts = 32;

/// toml++ bounds the nesting of brackets but not that of dotted keys, and recurses through both.
bool hasEndlessKey(const QByteArray &text)
{
    static const QRegularExpression key(
        QString(R"re((?:\.\h*+(?:[\w-]++|"(?:[^"\\\n]++|\\.)*+"|'[^'\n]*+')\h*+){%1})re").arg(maxTomlKeyParts));
    const QRegularExpressionMatch match = key.match(QString::fromLatin1(text));
    return match.hasMatch() || !match.isValid();
}

} // namespace

Result<json::Value> parseToml(const QByteArray &text, const QString &path)
{
    if (hasEndlessKey(text))
        return reports::wrongFile(path, Tr::tr("A key has more than %n parts.", nullptr, maxTomlKeyParts));
    try {
        const toml::table table = toml::parse(std::string_view(text.constData(), text.size()));
        std::ostringstream asJson;
        asJson << toml::json_formatter(table);
        return parseRelaxedJson(QByteArray::fromStdString(asJson.str()), path);
    } catch (const toml::parse_error &error) {
        return reports::wrongFile(
            path, Tr::tr("It is not TOML. Line %1: %2.").arg(QString::number(error.source().begin.line), error.what()),
            Tr::tr("Correct that place."));
    }
}

} // namespace mcpdesk::assistants

#include "app/support/Files.h"
#include "app/support/import/SettingsText.h"

#include <sstream>
#include <toml++/toml.h>

namespace mcpdesk::support {

Result<json::Value> parseToml(const QByteArray &text, const QString &path)
{
    try {
        const toml::table table = toml::parse(std::string_view(text.constData(), text.size()));
        std::ostringstream asJson;
        asJson << toml::json_formatter(table);
        return parseRelaxedJson(QByteArray::fromStdString(asJson.str()), path);
    } catch (const toml::parse_error &error) {
        return wrongFile(
            path, Tr::tr("It is not TOML. Line %1: %2.").arg(QString::number(error.source().begin.line), error.what()),
            Tr::tr("Correct that place."));
    }
}

} // namespace mcpdesk::support

#include "app/desk/NextPage.h"

namespace mcpdesk::desk {

std::optional<json::Path> cursorField(const mcp::Tool &tool)
{
    const json::Value &properties = tool.inputSchema()["properties"];
    for (const char *usual : {"cursor", "nextcursor", "startcursor", "pagecursor", "pagetoken", "nextpagetoken",
                              "nexttoken", "continuationtoken", "after"}) {
        for (const json::Member &property : properties.members()) {
            if (property.name().remove('_').remove('-').toLower() == QLatin1String(usual))
                return json::Path{property.name()};
        }
    }
    return std::nullopt;
}

} // namespace mcpdesk::desk

#include "app/sandbox/web/Template.h"

namespace mcpdesk::sandbox {
namespace {

std::vector<json::Value> sectionItems(const json::Value &value)
{
    if (value.isArray())
        return {value.items().begin(), value.items().end()};
    if (!value.exists() || value.isNull() || value.isFalse() || value.is(""))
        return {};
    return {value};
}

json::Value sectionData(json::Value outer, const json::Value &item)
{
    outer.set(".", item);
    for (const json::Member &member : item.members())
        outer.set(member.name(), member.value);
    return outer;
}

} // namespace

QString fillTemplate(QStringView text, const json::Value &data)
{
    QString html;
    for (qsizetype open = text.indexOf(u"{{"); open >= 0; open = text.indexOf(u"{{")) {
        const qsizetype close = text.indexOf(u"}}", open);
        const QString tag = text.sliced(open + 2, close - open - 2).toString();
        html += text.first(open);
        text = text.sliced(close + 2);
        if (!tag.startsWith('#') && !tag.startsWith('^')) {
            html += json::plainText(data[tag]).toHtmlEscaped();
            continue;
        }
        const QString endTag = "{{/" + tag.sliced(1) + "}}";
        const QStringView section = text.first(text.indexOf(endTag));
        text = text.sliced(section.size() + endTag.size());
        const std::vector<json::Value> items = sectionItems(data[tag.sliced(1)]);
        if (tag.startsWith('#')) {
            for (const json::Value &item : items)
                html += fillTemplate(section, sectionData(data, item));
        } else if (items.empty()) {
            html += fillTemplate(section, data);
        }
    }
    return html.append(text);
}

} // namespace mcpdesk::sandbox

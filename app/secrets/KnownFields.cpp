#include "app/secrets/KnownFields.h"

#include <QHash>

namespace mcpdesk::secrets {
namespace {

qsizetype skipJsonSpace(const QByteArray &text, qsizetype at)
{
    while (at < text.size() && QByteArrayView(" \t\r\n").contains(text[at]))
        ++at;
    return at;
}

/// The end of `compact` if it stands at `at` as a whole value, in any layout; otherwise -1.
qsizetype endOfJsonValue(const QByteArray &text, qsizetype at, const QByteArray &compact)
{
    for (const char byte : compact) {
        if (at < text.size() && text[at] != byte)
            at = skipJsonSpace(text, at);
        if (at == text.size() || text[at] != byte)
            return -1;
        ++at;
    }
    const qsizetype next = skipJsonSpace(text, at);
    return next == text.size() || text[next] == ',' || text[next] == '}' ? at : -1;
}

} // namespace

void KnownFields::add(const QString &name, const json::Value &value)
{
    const std::pair field(json::print(name), json::print(value));
    m_fields.removeOne(field);
    m_fields.append(field);
    if (m_fields.size() > maxKnownFields)
        m_fields.removeFirst();
}

std::vector<Span> KnownFields::find(const QByteArray &text) const
{
    QHash<QByteArray, QByteArrayList> valuesByName;
    for (const auto &[name, value] : m_fields)
        valuesByName[name] += value;
    std::vector<Span> spans;
    for (const auto &[name, values] : valuesByName.asKeyValueRange()) {
        for (qsizetype at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
            const qsizetype colon = skipJsonSpace(text, at + name.size());
            if (colon == text.size() || text[colon] != ':' || (at > 0 && text[at - 1] == '\\'))
                continue;
            const qsizetype begin = skipJsonSpace(text, colon + 1);
            for (const QByteArray &value : std::as_const(values)) {
                const qsizetype end = endOfJsonValue(text, begin, value);
                if (end >= 0)
                    spans.push_back(value.startsWith('"') ? Span{begin + 1, end - 1} : Span{begin, end, true});
            }
        }
    }
    return spans;
}

} // namespace mcpdesk::secrets

#include "app/assistants/import/Members.h"

namespace mcpdesk::assistants {

namespace {

QString memberKey(const QString &name)
{
    return name.toLower().remove(u'_');
}

} // namespace

Members::Members(json::Value object, QString prefix)
    : m_object(std::move(object)), m_prefix(std::move(prefix)), m_taken(m_object.members().size())
{
    // Of two spellings, the first counts.
    for (qsizetype index = std::ssize(m_taken) - 1; index >= 0; --index)
        m_indexes.insert(memberKey(m_object.members()[index].name()), index);
}

qsizetype Members::indexOf(Names names) const
{
    for (const char *name : names) {
        if (const qsizetype index = m_indexes.value(memberKey(name), -1); index >= 0)
            return index;
    }
    return -1;
}

json::Value Members::peek(Names names) const
{
    const qsizetype index = indexOf(names);
    return index < 0 ? json::Value() : m_object.members()[index].value;
}

json::Value Members::take(Names names)
{
    if (const qsizetype index = indexOf(names); index >= 0)
        m_taken[index] = true;
    return peek(names);
}

QStringList Members::left() const
{
    QStringList names;
    for (size_t index = 0; index < m_taken.size(); ++index) {
        const json::Member &member = m_object.members()[index];
        const bool isContainer = member.value.isArray() || member.value.isObject();
        if (!m_taken[index] && (isContainer ? member.value.size() > 0 : !member.value.is("")))
            names += m_prefix + member.name();
    }
    return names;
}

} // namespace mcpdesk::assistants

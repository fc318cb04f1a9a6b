#include "app/secrets/LineMasker.h"

#include "app/secrets/Redactor.h"

namespace mcpdesk::secrets {

QString LineMasker::masked(const QString &line, const Redactor &redactor)
{
    constexpr qsizetype keptOfLine = 200;
    const QString all = redactor.redact(QString(m_keyHeader + u'\n' + m_previous + u'\n' + line));
    m_previous = line.right(keptOfLine);
    if (m_previous.contains(u"-----END"))
        m_keyHeader.clear();
    else if (m_previous.contains(u"-----BEGIN"))
        m_keyHeader = std::exchange(m_previous, {});
    return all.sliced(all.lastIndexOf(u'\n') + 1);
}

} // namespace mcpdesk::secrets

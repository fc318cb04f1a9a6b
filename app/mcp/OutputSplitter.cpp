#include "app/mcp/OutputSplitter.h"

#include "app/net/Gather.h"

#include <utility>

namespace mcpdesk::mcp {

QByteArrayList OutputSplitter::feed(QByteArrayView bytes)
{
    QByteArrayList lines;
    while (!bytes.isEmpty()) {
        const QByteArrayView room = m_inBody ? bytes.first(std::min(bytes.size(), m_length - m_rest.size())) : bytes;
        const qsizetype lineFeed = room.indexOf('\n');
        const qsizetype taken = lineFeed < 0 ? room.size() : lineFeed + 1;
        net::gather(m_rest, bytes.first(taken));
        bytes = bytes.sliced(taken);
        if (m_inBody)
            continueBody(lines);
        else if (lineFeed >= 0)
            endLine(lines);
    }
    return lines;
}

QByteArray OutputSplitter::takeRest()
{
    m_inBody = false;
    m_header.clear();
    return std::exchange(m_rest, {});
}

void OutputSplitter::endLine(QByteArrayList &lines)
{
    constexpr QByteArrayView lengthName("content-length:");
    constexpr qsizetype longestHeader = 100;
    QByteArray line = std::exchange(m_rest, {});
    line.chop(1);
    const QByteArray field = line.left(longestHeader).toLower();
    if (!m_header.isEmpty() && (line.isEmpty() || line == "\r")) {
        m_inBody = true;
        return;
    }
    if (m_header.size() == 1 && field.startsWith("content-type:")) {
        m_header += line;
        return;
    }
    dropFrame(lines);
    const bool mayFrame = m_framing != Framing::Absent && field.startsWith(lengthName);
    m_length = mayFrame ? field.sliced(lengthName.size()).trimmed().toInt() : 0;
    if (m_framing == Framing::Unknown && field.startsWith("{\"jsonrpc\""))
        m_framing = Framing::Absent;
    (m_length > 0 ? m_header : lines) += line;
}

void OutputSplitter::continueBody(QByteArrayList &lines)
{
    const bool whole = m_rest.size() == m_length;
    const bool indented = m_rest.startsWith("{\n") || m_rest.startsWith("{\r\n");
    if (!whole && (indented || !m_rest.endsWith('\n')))
        return;
    if (whole && m_rest.startsWith('{') && QByteArrayView(m_rest).trimmed().endsWith('}')) {
        m_framing = Framing::Seen;
        lines += takeRest();
        return;
    }
    dropFrame(lines);
    if (m_rest.endsWith('\n'))
        endLine(lines);
}

void OutputSplitter::dropFrame(QByteArrayList &lines)
{
    m_inBody = false;
    lines += std::exchange(m_header, {});
}

} // namespace mcpdesk::mcp

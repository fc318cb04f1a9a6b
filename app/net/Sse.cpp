#include "app/net/Sse.h"

#include "app/net/Gather.h"
#include "app/net/Http.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace mcpdesk::net {
namespace {

const char *findByte(const char *from, const char *end, char byte)
{
    const void *found = std::memchr(from, byte, end - from);
    return found ? static_cast<const char *>(found) : end;
}

} // namespace

Result<QList<SseEvent>> SseParser::feed(const QByteArray &bytes)
{
    QList<SseEvent> events;
    const char *at = bytes.constData();
    const char *const end = at + bytes.size();
    const char *lineFeed = findByte(at, end, '\n');
    while (at != end) {
        if (std::exchange(m_afterCarriageReturn, false) && *at == '\n') {
            ++at;
            continue;
        }
        if (lineFeed < at)
            lineFeed = findByte(at, end, '\n');
        const char *lineEnd = findByte(at, lineFeed, '\r');
        const qsizetype room = m_keptBytes ? *m_keptBytes + qsizetype{sizeof "data: "} - m_line.size() : lineEnd - at;
        gather(m_line, QByteArrayView(at, std::min<qsizetype>(lineEnd - at, room)));
        if (m_line.size() + (m_data ? m_data->size() : 0) > maxMessageBytes) {
            return fail(Error::Kind::Protocol, Step::Call,
                        Tr::tr("The server sent an event of more than %1 MiB.").arg(maxMessageBytes >> 20),
                        Tr::tr("Ask the server for less at a time."));
        }
        if (lineEnd == end)
            break;
        m_afterCarriageReturn = *lineEnd == '\r';
        at = lineEnd + 1;
        takeLine(events);
    }
    return events;
}

void SseParser::takeLine(QList<SseEvent> &events)
{
    QByteArray line = std::exchange(m_line, {});
    if (std::exchange(m_firstLine, false) && line.startsWith("\xEF\xBB\xBF"))
        line.remove(0, 3);
    if (line.isEmpty()) {
        dispatch(events);
        return;
    }
    const qsizetype colon = line.indexOf(':');
    const QByteArray field = colon < 0 ? line : line.left(colon);
    line.remove(0, field.size() + (line.mid(field.size(), 2) == ": " ? 2 : 1));

    if (field == "data") {
        if (!m_data)
            m_data = std::move(line);
        else if (!m_keptBytes || m_data->size() < *m_keptBytes)
            gather(*m_data, line.prepend('\n'));
    } else if (field == "event") {
        m_name = QString::fromUtf8(line);
    } else if (field == "id" && !line.contains('\0')) {
        m_id = QString::fromUtf8(line);
    } else if (field == "retry" && std::ranges::all_of(line, [](char c) { return c >= '0' && c <= '9'; })) {
        bool fits = false;
        if (const int milliseconds = line.toInt(&fits); fits)
            m_retry = std::chrono::milliseconds(milliseconds);
    }
}

void SseParser::dispatch(QList<SseEvent> &events)
{
    if (m_id)
        m_lastEventId = *m_id;
    if (m_data)
        events.append({m_name.isEmpty() ? QStringLiteral("message") : m_name, m_id.value_or(QString()), *m_data});
    m_name.clear();
    m_id.reset();
    m_data.reset();
}

} // namespace mcpdesk::net

#pragma once

#include "app/base/Error.h"

#include <QList>
#include <chrono>
#include <optional>

namespace mcpdesk::net {

struct SseEvent {
    QString name; ///< "message" unless the server named it.
    QString id;   ///< Empty unless this event set one.
    QByteArray data;

    bool operator==(const SseEvent &) const = default;
};

/// Reads a text/event-stream in pieces of any size. An event with no `data` line is not reported; one whose
/// data is empty is.
class SseParser {
public:
    SseParser() = default;
    /// Keeps only about the first `keptBytes` of each event's data.
    explicit SseParser(qsizetype keptBytes) : m_keptBytes(keptBytes) {}

    /// The events that `bytes` completes. Fails once an event is larger than maxMessageBytes.
    Result<QList<SseEvent>> feed(const QByteArray &bytes);

    /// The id to resume from: the last one in a completed event.
    QString lastEventId() const { return m_lastEventId; }
    /// The wait before reconnecting, if the server has named one.
    std::optional<std::chrono::milliseconds> retry() const { return m_retry; }

private:
    void takeLine(QList<SseEvent> &events);
    void dispatch(QList<SseEvent> &events);

    std::optional<qsizetype> m_keptBytes;
    QByteArray m_line;
    bool m_afterCarriageReturn = false;
    bool m_firstLine = true;
    QString m_name;
    std::optional<QString> m_id;
    std::optional<QByteArray> m_data;
    QString m_lastEventId;
    std::optional<std::chrono::milliseconds> m_retry;
};

} // namespace mcpdesk::net

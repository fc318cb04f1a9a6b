#pragma once

#include <QByteArray>
#include <memory>
#include <optional>

class QIODevice;
struct z_stream_s;

namespace mcpdesk::net {

/// Unpacks a gzip or zlib body a piece at a time. Qt would unpack all that has arrived at once, on the window's thread.
class Inflater {
public:
    Inflater();
    ~Inflater();
    Q_DISABLE_COPY_MOVE(Inflater)

    /// At most `max` bytes; none once `source` has no more for now. Unset if the data is damaged.
    std::optional<QByteArray> read(QIODevice &source, qint64 max);

private:
    std::unique_ptr<z_stream_s> m_stream;
    QByteArray m_packed;
    bool m_begun = false;
};

} // namespace mcpdesk::net

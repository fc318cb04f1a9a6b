#include "app/net/Inflater.h"

#include <QIODevice>
#include <zlib.h>

namespace mcpdesk::net {
namespace {

bool beginsWithHeader(char first)
{
    constexpr char ofGzip = 0x1f;
    return first == ofGzip || (first & 0x0f) == Z_DEFLATED;
}

} // namespace

Inflater::Inflater() : m_stream(std::make_unique<z_stream>())
{
    constexpr int eitherHeader = 32;
    inflateInit2(m_stream.get(), MAX_WBITS + eitherHeader);
}

Inflater::~Inflater()
{
    inflateEnd(m_stream.get());
}

std::optional<QByteArray> Inflater::read(QIODevice &source, qint64 max)
{
    constexpr qint64 packedStep = qint64{64} * 1024;
    QByteArray bytes(max, Qt::Uninitialized);
    m_stream->next_out = reinterpret_cast<Bytef *>(bytes.data());
    m_stream->avail_out = static_cast<uInt>(max);
    for (int status = Z_OK; status != Z_BUF_ERROR && m_stream->avail_out > 0;) {
        if (m_stream->avail_in == 0) {
            m_packed = source.read(packedStep);
            // Some servers leave out the header that "deflate" calls for.
            if (!m_packed.isEmpty() && !std::exchange(m_begun, true) && !beginsWithHeader(m_packed.front()))
                inflateReset2(m_stream.get(), -MAX_WBITS);
            m_stream->next_in = reinterpret_cast<Bytef *>(m_packed.data());
            m_stream->avail_in = static_cast<uInt>(m_packed.size());
        }
        status = inflate(m_stream.get(), Z_NO_FLUSH);
        // Another gzip member may follow.
        if (status == Z_STREAM_END)
            status = inflateReset(m_stream.get());
        if (status != Z_OK && status != Z_BUF_ERROR)
            return std::nullopt;
    }
    bytes.chop(m_stream->avail_out);
    return bytes;
}

} // namespace mcpdesk::net

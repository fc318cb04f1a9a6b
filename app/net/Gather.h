#pragma once

#include "app/net/Http.h"

namespace mcpdesk::net {

/// Adds to a message whose size is not known. Doubling would take four times the limit by the time that a message is
/// refused, so a large one gets room for the limit at once; what it does not fill costs no memory.
inline void gather(QByteArray &message, QByteArrayView part)
{
    constexpr qsizetype largeMessage = maxMessageBytes / 16;
    constexpr qsizetype lastPart = qsizetype{2} * 1024 * 1024;
    if (message.size() + part.size() > qMax(message.capacity(), largeMessage))
        message.reserve(qMax(message.size() + part.size(), maxMessageBytes + lastPart));
    message.append(part);
}

} // namespace mcpdesk::net

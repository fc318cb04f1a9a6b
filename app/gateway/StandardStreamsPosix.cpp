#include "app/gateway/StandardStreams.h"

#include <QSocketNotifier>
#include <array>
#include <cerrno>
#include <climits>
#include <unistd.h>

namespace mcpdesk::gateway {

struct StandardStreams::Platform {
    QSocketNotifier input{STDIN_FILENO, QSocketNotifier::Read};
    QSocketNotifier output{STDOUT_FILENO, QSocketNotifier::Write};
};

StandardStreams::StandardStreams(QObject *parent) : QObject(parent), m_platform(std::make_unique<Platform>())
{
    m_platform->output.setEnabled(false);
    connect(&m_platform->input, &QSocketNotifier::activated, this, &StandardStreams::readSome);
    connect(&m_platform->output, &QSocketNotifier::activated, this, &StandardStreams::writeSome);
}

StandardStreams::~StandardStreams() = default;

void StandardStreams::stopReading()
{
    m_platform->input.setEnabled(false);
}

bool StandardStreams::isReading() const
{
    return m_platform->input.isEnabled();
}

void StandardStreams::write(const QByteArray &bytes)
{
    m_unwritten += bytes;
    m_platform->output.setEnabled(true);
}

bool StandardStreams::writesToTerminal()
{
    static const bool terminal = isatty(STDOUT_FILENO) != 0;
    return terminal;
}

void StandardStreams::readSome()
{
    std::array<char, chunkBytes> buffer{};
    const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
    if (count > 0) {
        emit received(QByteArray(buffer.data(), count));
    } else if (count == 0 || (errno != EINTR && errno != EAGAIN)) {
        emit inputEnded();
    }
}

void StandardStreams::writeSome()
{
    // A pipe that is ready takes this much without blocking.
    const ssize_t count =
        ::write(STDOUT_FILENO, m_unwritten.constData(), qMin(m_unwritten.size(), qsizetype{PIPE_BUF}));
    if (count < 0 && (errno == EINTR || errno == EAGAIN))
        return;
    m_unwritten.remove(0, count < 0 ? m_unwritten.size() : count);
    m_platform->output.setEnabled(isWriting());
    if (count < 0)
        emit outputFailed();
    else if (!isWriting())
        emit drained();
}

} // namespace mcpdesk::gateway

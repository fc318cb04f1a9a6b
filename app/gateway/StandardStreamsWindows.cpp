#include "app/base/Async.h"
#include "app/gateway/StandardStreams.h"

#include <qt_windows.h>

namespace mcpdesk::gateway {
namespace {

/// Windows cannot wait on an anonymous pipe, so one thread blocks in each direction. The pool is never destroyed,
/// which would wait for them.
QThreadPool *streamThreads()
{
    static QThreadPool *const pool = [] {
        auto *threads = new QThreadPool;
        threads->setMaxThreadCount(2);
        return threads;
    }();
    return pool;
}

} // namespace

struct StandardStreams::Platform {
    bool reading = true;
};

StandardStreams::StandardStreams(QObject *parent) : QObject(parent), m_platform(std::make_unique<Platform>())
{
    readSome();
}

StandardStreams::~StandardStreams() = default;

void StandardStreams::stopReading()
{
    m_platform->reading = false;
}

bool StandardStreams::isReading() const
{
    return m_platform->reading;
}

void StandardStreams::write(const QByteArray &bytes)
{
    const bool idle = !isWriting();
    m_unwritten += bytes;
    if (idle)
        writeSome();
}

bool StandardStreams::writesToTerminal()
{
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), &mode) != 0;
}

void StandardStreams::readSome()
{
    const auto read = [] {
        QByteArray bytes(chunkBytes, Qt::Uninitialized);
        DWORD count = 0;
        ReadFile(GetStdHandle(STD_INPUT_HANDLE), bytes.data(), DWORD{chunkBytes}, &count, nullptr);
        return bytes.first(count);
    };
    const auto take = [this](const QByteArray &bytes) {
        if (!isReading())
            return;
        if (bytes.isEmpty()) {
            emit inputEnded();
        } else {
            readSome();
            emit received(bytes);
        }
    };
    inBackground(this, read, take, streamThreads());
}

void StandardStreams::writeSome()
{
    const auto write = [bytes = m_unwritten.left(chunkBytes)] {
        DWORD count = 0;
        WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), bytes.constData(), static_cast<DWORD>(bytes.size()), &count,
                  nullptr);
        return static_cast<qsizetype>(count);
    };
    const auto next = [this](qsizetype count) {
        m_unwritten.remove(0, count == 0 ? m_unwritten.size() : count);
        if (count == 0)
            emit outputFailed();
        else if (isWriting())
            writeSome();
        else
            emit drained();
    };
    inBackground(this, write, next, streamThreads());
}

} // namespace mcpdesk::gateway

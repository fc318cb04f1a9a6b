#include "app/net/Sse.h"

#include "tests/fuzz/targets/Target.h"

#include <random>

namespace mcpdesk::fuzz {
namespace {

struct SseReading {
    QList<net::SseEvent> events;
    QString lastEventId;
    std::optional<std::chrono::milliseconds> retry;

    bool operator==(const SseReading &) const = default;
};

template <class NextSize> SseReading readInPieces(net::SseParser parser, const QByteArray &stream, NextSize nextSize)
{
    QList<net::SseEvent> events;
    for (qsizetype done = 0; done < stream.size();) {
        const QByteArray piece = stream.mid(done, nextSize());
        events += parser.feed(piece).value();
        done += piece.size();
    }
    return {events, parser.lastEventId(), parser.retry()};
}

/// The HTML standard's steps on a whole stream, as a second opinion.
QByteArrayList dataOfEvents(QByteArray stream)
{
    if (stream.startsWith("\xEF\xBB\xBF"))
        stream.remove(0, 3);
    QByteArrayList lines = stream.replace("\r\n", "\n").replace('\r', '\n').split('\n');
    lines.removeLast();
    QByteArrayList events;
    QByteArrayList data;
    for (const QByteArray &line : lines) {
        if (line == "data" || line.startsWith("data:"))
            data += line.mid(line.startsWith("data: ") ? 6 : 5);
        else if (line.isEmpty() && !data.isEmpty())
            events += std::exchange(data, {}).join('\n');
    }
    return events;
}

void runSse(const QByteArray &stream)
{
    const auto atOnce = [&stream] { return stream.size(); };
    auto atRandom = [random = std::minstd_rand(qChecksum(stream))]() mutable { return qsizetype(random() % 12); };
    const SseReading whole = readInPieces({}, stream, atOnce);
    require(readInPieces({}, stream, [] { return 1; }) == whole && readInPieces({}, stream, atRandom) == whole,
            "any chunking gives the same events");

    constexpr qsizetype keptBytes = 16;
    const SseReading cut = readInPieces(net::SseParser(keptBytes), stream, atOnce);
    require(readInPieces(net::SseParser(keptBytes), stream, atRandom) == cut, "any chunking gives the same cuts");

    const QByteArrayList expected = dataOfEvents(stream);
    require(whole.events.size() == expected.size() && cut.events.size() == expected.size(), "no event is lost");
    for (qsizetype index = 0; index < expected.size(); ++index) {
        require(whole.events[index].data == expected[index], "an event has the data that the standard gives it");
        const QByteArray &start = cut.events[index].data;
        require(start.size() < 3 * keptBytes && start.left(keptBytes / 2) == expected[index].left(keptBytes / 2),
                "a cut event keeps its start, and little more");
    }
}

} // namespace

const Target sseTarget{runSse};

} // namespace mcpdesk::fuzz

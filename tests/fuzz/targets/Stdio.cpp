#include "app/mcp/OutputSplitter.h"
#include "tests/fuzz/targets/Target.h"

#include <random>

namespace mcpdesk::fuzz {
namespace {

template <class NextSize> QByteArrayList splitInPieces(const QByteArray &output, NextSize nextSize)
{
    mcp::OutputSplitter splitter;
    QByteArrayList lines;
    for (qsizetype done = 0; done < output.size();) {
        const QByteArray piece = output.mid(done, nextSize());
        lines += splitter.feed(piece);
        done += piece.size();
    }
    return lines << splitter.takeRest();
}

void runStdio(const QByteArray &output)
{
    const auto atOnce = [] { return qsizetype{1} << 30; };
    auto atRandom = [random = std::minstd_rand(qChecksum(output))]() mutable { return qsizetype(random() % 12); };
    const QByteArrayList whole = splitInPieces(output, atOnce);
    require(splitInPieces(output, [] { return 1; }) == whole && splitInPieces(output, atRandom) == whole,
            "any chunking gives the same lines");
    if (!output.toLower().contains("content-length:"))
        require(whole == output.split('\n'), "output with no header is cut at each line feed");

    const QByteArray body = "{\n" + output + '}';
    const QByteArray frame = "Content-Length: " + QByteArray::number(body.size()) + "\r\n\r\n" + body;
    require(splitInPieces(frame + frame, atRandom) == QByteArrayList{body, body, {}}, "a frame gives its body whole");
}

} // namespace

const Target stdioTarget{runStdio};

} // namespace mcpdesk::fuzz

#include "app/secrets/detector/Marks.h"

#include <cstring>

namespace mcpdesk::secrets::detector {
namespace {

// GCC and Clang give these the vector instructions of any processor. A comparison sets all bits of a byte, or none.
using Bytes = uint8_t __attribute__((vector_size(16)));
using Words = uint64_t __attribute__((vector_size(16)));

Bytes bytesAt(const char *place)
{
    Bytes bytes;
    std::memcpy(&bytes, place, sizeof bytes);
    return bytes;
}

/// One bit for each byte of a comparison's result.
template <class Compared> uint64_t bitsOf(Compared compared)
{
    constexpr Bytes weights{1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const auto words = reinterpret_cast<Words>(reinterpret_cast<Bytes>(compared) & weights);
    // The product's highest byte is the sum of all eight.
    constexpr uint64_t adder = 0x0101010101010101;
    return (words[0] * adder) >> 56 | ((words[1] * adder) >> 56) << 8;
}

} // namespace

Marks MarkReader::read(size_t block)
{
    // The byte before the block is read too.
    std::array<char, blockBytes + 1> padded;
    const bool isInner = block > 0 && block + blockBytes <= m_text.size();
    if (!isInner) {
        padded.fill(0);
        padded[0] = block > 0 ? m_text[block - 1] : '\0';
        m_text.copy(&padded[1], blockBytes, block);
    }
    const char *start = isInner ? &m_text[block] : &padded[1];

    Marks marks;
    uint64_t run = 0;
#pragma GCC unroll 4
    for (size_t offset = 0; offset < blockBytes; offset += sizeof(Bytes)) {
        const Bytes byte = bytesAt(start + offset);
        const Bytes before = bytesAt(start + offset - 1);
        const Bytes small = byte | 0x20;
        run |= bitsOf((small - 'a' < 26) | (byte - '0' < 10) | (byte - '-' < 2) | (byte == '_')) << offset;
        // JSON may spell `<` as an escape that ends in `c`, and may put a backslash before the slash.
        marks.signs |= bitsOf((byte == ':') | (byte == '=') | (byte == '@') |
                              ((small == 'w') & ((before | 0x20) == 's')) | ((byte == 'B') & (before == '-')) |
                              ((byte == '/') & ((before == '<') | (before == 'c') | (before == '\\'))))
                       << offset;
    }
#pragma GCC unroll 5
    for (size_t step = 0; step < m_runs.size(); ++step) {
        const bool isLast = step + 1 == m_runs.size();
        const size_t distance = isLast ? 1 : size_t{1} << step;
        const uint64_t earlier = run << distance | m_runs[step] >> (blockBytes - distance);
        m_runs[step] = run;
        run &= isLast ? ~earlier : earlier;
    }
    marks.tokens = run;
    return marks;
}

} // namespace mcpdesk::secrets::detector

#include "app/secrets/detector/Marks.h"

#include <cstring>

#ifdef __SSE2__
#include <immintrin.h>
#endif

namespace mcpdesk::secrets::detector {
namespace {

// GCC and Clang give these the vector instructions of any processor. A comparison sets all bits of a byte, or none.
using Bytes = int8_t __attribute__((vector_size(16)));

/// One bit for each byte of a comparison's result.
[[gnu::always_inline]] inline uint64_t bitsOf(const Bytes &compared)
{
#ifdef __SSE2__
    return static_cast<unsigned>(_mm_movemask_epi8(reinterpret_cast<__m128i>(compared)));
#else
    using Words = uint64_t __attribute__((vector_size(16)));
    constexpr uint64_t weights = 0x8040201008040201;
    const Words words = reinterpret_cast<Words>(compared) & weights;
    // The product's highest byte is the sum of all eight.
    constexpr uint64_t adder = 0x0101010101010101;
    return (words[0] * adder) >> 56 | ((words[1] * adder) >> 56) << 8;
#endif
}

// MinGW does not align the stack for AVX.
#if defined(__x86_64__) && !defined(_WIN32)
#define MCPDESK_WIDE_MARKS
using WideBytes = int8_t __attribute__((vector_size(32)));

[[gnu::target("avx2")]] inline uint64_t bitsOf(const WideBytes &compared)
{
    return static_cast<unsigned>(_mm256_movemask_epi8(reinterpret_cast<__m256i>(compared)));
}
#endif

/// Reads a block and the two bytes before it. `tokens` has a bit for every name byte.
template <class Vector> [[gnu::always_inline]] inline Marks compareBlock(const char *start)
{
    Marks marks;
    Vector literals{};
#pragma GCC unroll 4
    for (size_t offset = 0; offset < blockBytes; offset += sizeof(Vector)) {
        Vector byte;
        Vector before;
        Vector first;
        std::memcpy(&byte, start + offset, sizeof byte);
        std::memcpy(&before, start + offset - 1, sizeof byte);
        std::memcpy(&first, start + offset - 2, sizeof byte);
        first |= 0x20;
        const Vector second = before | 0x20;
        const Vector small = byte | 0x20;
        const Vector letter = (small > 'a' - 1) & ('z' + 1 > small);
        const Vector named = letter | ((byte > '-' - 1) & ('9' + 1 > byte) & (byte != '/')) | (byte == '_');
        // JSON may spell `<` as an escape that ends in `c`, and may put a backslash before the slash.
        const Vector signs = (byte == ':') | (byte == '=') | (byte == '@') |
                             ((before == '-') & ((byte == 'B') | ((first == ' ') & letter))) |
                             ((byte == '/') & ((before == '<') | (before == 'c') | (before == '\\')));
        const Vector words =
            ((first == 'p') & (((second == 'a') & (small == 's')) | ((second == 'w') & (small == 'd')))) |
            ((first == 'k') & (second == 'e') & ((small == 'y') | (small == 'n'))) |
            ((first == 'e') & (second == 'c') & (small == 'r'));
        marks.tokens |= bitsOf(named) << offset;
        marks.signs |= bitsOf(Vector(signs | words)) << offset;
        // The quotes differ from each other, and from `#` and `&`, in two bits.
        literals |= (((byte | 5) == '\'') | ((byte == '\\') & (before == ' '))) &
                    ((before == ',') | (first == ',') | (first == 'y'));
        literals |= (byte == ')') & ((before | 5) == '\'');
    }
    marks.mayHaveLiteral = bitsOf(literals) != 0;
    return marks;
}

#ifdef MCPDESK_WIDE_MARKS
[[gnu::target("avx2")]] Marks compareWideBlock(const char *start)
{
    return compareBlock<WideBytes>(start);
}
#endif

} // namespace

Marks MarkReader::read(size_t block)
{
    // The two bytes before the block are read too.
    std::array<char, blockBytes + 2> padded;
    const bool isInner = block > 0 && block + blockBytes <= m_text.size();
    if (!isInner) {
        padded.fill(0);
        const size_t earlier = block > 0 ? 2 : 0;
        m_text.copy(&padded[2 - earlier], blockBytes + earlier, block - earlier);
    }
    const char *start = isInner ? &m_text[block] : &padded[2];

#ifdef MCPDESK_WIDE_MARKS
    // The first and last blocks go the narrow way, so that the tests run both on one machine.
    Marks marks = isInner && __builtin_cpu_supports("avx2") ? compareWideBlock(start) : compareBlock<Bytes>(start);
#else
    Marks marks = compareBlock<Bytes>(start);
#endif
    uint64_t run = marks.tokens;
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

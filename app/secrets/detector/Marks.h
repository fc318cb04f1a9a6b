#pragma once

#include "app/secrets/detector/Text.h"

#include <array>
#include <cstdint>

namespace mcpdesk::secrets::detector {

constexpr size_t blockBytes = 64;
/// A shorter run of letters and digits is a secret only under a name.
constexpr size_t shortestToken = 16;

/// The few places in a block at which a secret may be, as one bit for each byte.
struct Marks {
    /// `:`, `=`, `@`, the last byte of "-B" as in "-----BEGIN" and of "</", and the letter of an option such as " -p".
    /// Also the last byte of "pas", "pwd", "key", "ken" and "ecr", one of which is in most names of secrets.
    uint64_t signs = 0;
    /// The byte with which a run of name bytes reaches `shortestToken`.
    uint64_t tokens = 0;
    /// Whether a quote may follow a comma or "BY", or end a call. Only then are the brackets before it worth a look.
    bool mayHaveLiteral = false;
};

/// Goes through a text block by block. This is all that most bytes cost, so it takes 16 or 32 at a time.
class MarkReader {
public:
    explicit MarkReader(Text text) : m_text(text) {}

    /// Call it for each block in turn.
    Marks read(size_t block);

private:
    Text m_text;
    /// Of the block before: the ends of runs of 1, 2, 4, 8 and 16 name bytes.
    std::array<uint64_t, 5> m_runs{};
};

} // namespace mcpdesk::secrets::detector

#include "tests/fuzz/targets/Mutation.h"
#include "tests/fuzz/targets/Target.h"

#include <algorithm>

using namespace mcpdesk;

extern "C" size_t LLVMFuzzerMutate(char *data, size_t size, size_t room);

namespace {

QByteArray mutateBytes(QByteArray bytes, size_t room)
{
    const size_t size = std::min<size_t>(bytes.size(), room);
    bytes.resize(room);
    return bytes.first(LLVMFuzzerMutate(bytes.data(), size, room));
}

/// Changes a JSON input as a tree for the most part, since nearly any change of bytes ends at the parser.
size_t mutate(const QByteArray &input, const QByteArray &donor, char *out, size_t room, unsigned seed)
{
    QByteArray changed;
    if (fuzz::FUZZ_TARGET.takesJson && seed % 8 != 0) {
        const auto mutateText = [](const QByteArray &text) { return mutateBytes(text, text.size() + 32); };
        changed = fuzz::mutateJson(input, donor, seed, mutateText);
    }
    if (changed.isEmpty() || std::cmp_greater(changed.size(), room))
        changed = mutateBytes(input, room);
    return std::ranges::copy(changed, out).out - out;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    fuzz::FUZZ_TARGET.run(QByteArray(data, size));
    return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t room, unsigned seed)
{
    const QByteArray input(data, size);
    return mutate(input, input, data, room, seed);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const char *data, size_t size, const char *other, size_t otherSize,
                                            char *out, size_t room, unsigned seed)
{
    return mutate(QByteArray(data, size), QByteArray(other, otherSize), out, room, seed);
}

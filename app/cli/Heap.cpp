#include "app/cli/Heap.h"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace mcpdesk::cli {

void tuneHeap()
{
#ifdef __GLIBC__
    // A reply is read on one thread and freed on another. One heap that grows in large steps saves the system calls.
    constexpr int mebibyte = 1024 * 1024;
    constexpr int step = 96 * mebibyte;
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, step);
    mallopt(M_MMAP_THRESHOLD, 32 * mebibyte);
    mallopt(M_TRIM_THRESHOLD, 2 * step);

    // Page faults are a third of the time of a large call, so the first step is taken now, in huge pages.
    auto *start = static_cast<char *>(sbrk(0));
    void *volatile pastTheEnd = std::malloc(mebibyte);
    std::free(pastTheEnd);
    madvise(start, static_cast<char *>(sbrk(0)) - start, MADV_HUGEPAGE);
#endif
}

} // namespace mcpdesk::cli

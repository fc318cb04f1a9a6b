#include "ui/Heap.h"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace mcpdesk::ui {

void tuneHeap()
{
#ifdef __GLIBC__
    // Past its first size, a thread's heap grows by one system call for each page: a quarter of a large parse.
    constexpr int mebibyte = 1024 * 1024;
    mallopt(M_TOP_PAD, 32 * mebibyte);
    // That ends glibc's own adjustment of this, which would otherwise stay at 128 KiB.
    mallopt(M_MMAP_THRESHOLD, 8 * mebibyte);
#endif
}

} // namespace mcpdesk::ui

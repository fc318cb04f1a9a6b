#include "app/cli/Command.h"
#include "app/cli/Program.h"
#include "app/cli/Terminal.h"

#include <QCoreApplication>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

using namespace mcpdesk;

namespace {

/// A large reply is read on one thread and freed on another. One heap that grows in large steps saves most of the
/// system calls and page faults that this costs.
void tuneHeap()
{
#ifdef __GLIBC__
    constexpr int step = 32 * 1024 * 1024;
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, step);
    mallopt(M_MMAP_THRESHOLD, step);
    mallopt(M_TRIM_THRESHOLD, 4 * step);
#endif
}

} // namespace

int main(int argc, char **argv)
{
    tuneHeap();
    cli::surviveClosedPipes();
    // Decoding would replace such bytes, and something else would be sent than was typed.
    for (int i = 1; i < argc; ++i) {
        if (!QByteArrayView(argv[i]).isValidUtf8()) {
            cli::printError({.cause = Tr::tr("Argument %1 is not UTF-8 text.").arg(i),
                             .advice = Tr::tr("Convert it, for example with iconv.")});
            return static_cast<int>(cli::Exit::Usage);
        }
    }
    const QCoreApplication application(argc, argv);
    // The command has closed and saved all that it opened; unwinding the libraries would only take time.
    std::_Exit(cli::runProgram(QCoreApplication::arguments().mid(1)));
}

#include "app/cli/Command.h"
#include "app/cli/Program.h"
#include "app/cli/Terminal.h"

#include <QCoreApplication>
#include <cstdlib>

using namespace mcpdesk;

int main(int argc, char **argv)
{
    cli::prepareStreams();
    // Decoding would replace such bytes, and something else would be sent than was typed.
    for (int i = 1; i < argc; ++i) {
        if (!cli::survivesDecoding(argv[i])) {
            cli::printError({.cause = Tr::tr("Argument %1 is not UTF-8 text.").arg(i),
                             .advice = Tr::tr("Convert it, for example with iconv.")});
            return static_cast<int>(cli::Exit::Usage);
        }
    }
    const QCoreApplication application(argc, argv);
    // The command has closed and saved all that it opened; unwinding the libraries would only take time.
    std::_Exit(cli::runProgram(QCoreApplication::arguments().mid(1)));
}

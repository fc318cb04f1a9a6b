#pragma once

#include "tests/harness/Cli.h"
#include "tests/harness/Test.h"

/// Checks that a CliRun succeeded and printed only this line.
#define VERIFY_PRINTS(run, line)                                                                                       \
    do {                                                                                                               \
        const mcpdesk::test::CliRun &printingRun = (run);                                                              \
        QVERIFY2(printingRun.exit == 0 && printingRun.out == line "\n", printingRun.toString().constData());           \
    } while (false)

namespace mcpdesk::test {

/// The CLI with default settings. It has a browser only when that is asked for, so a lost grant is not papered over
/// by a new sign-in.
class StackUser : public Cli {
public:
    CliRun runWithBrowser(const QStringList &arguments)
    {
        useCurlAsBrowser();
        CliRun finished = run(arguments);
        setVariable("BROWSER", "");
        return finished;
    }

    CliRun login(const QString &url) { return runWithBrowser({"login", url}); }
    CliRun echo(const QString &url) { return run({"call", url, "echo", "text=hello"}); }
};

} // namespace mcpdesk::test

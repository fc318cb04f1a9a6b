// Windows gives every program the user's variables, however it is started.
#include "app/store/UserEnvironment.h"

namespace mcpdesk::store {

QProcessEnvironment userEnvironment()
{
    return QProcessEnvironment::systemEnvironment();
}

void expectDesktopLaunch() {}

bool wasLaunchedFromDesktop()
{
    return false;
}

void askLoginShell(QObject *, std::function<void()> done)
{
    done();
}

QString loginShellProblem()
{
    return {};
}

} // namespace mcpdesk::store

// Usage: bench-window SCENARIO SIZE SERVER...   It is run by tests/bench/wide-window.mjs.
#include "tests/bench/wide-window/Scenarios.h"
#include "ui/theme/Theme.h"

#include <QApplication>

int main(int argc, char **argv)
{
    const QApplication application(argc, argv);
    QApplication::setApplicationName("mcpdesk");
    QApplication::setQuitOnLastWindowClosed(false);
    mcpdesk::ui::applyTheme();
    const QStringList arguments = QApplication::arguments();
    constexpr int wrongUsage = 2;
    return arguments.size() > 3 && mcpdesk::bench::runScenario(arguments[1], arguments[2].toInt(), arguments.mid(3))
               ? 0
               : wrongUsage;
}

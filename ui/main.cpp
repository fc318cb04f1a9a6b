#include "app/desk/Desk.h"
#include "app/store/UserEnvironment.h"
#include "ui/shell/CursorRest.h"
#include "ui/shell/MainWindow.h"
#include "ui/shell/Translation.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QTextStream>

using namespace mcpdesk;

namespace {

struct Launch {
    bool sandbox = false;
    QString server;
};

/// Needs no display, so that --help and --version work anywhere.
Launch readCommandLine(int argc, char **argv)
{
    const QCoreApplication application(argc, argv);
    QCommandLineParser parser;
    parser.setApplicationDescription(Tr::tr("A console for MCP servers."));
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption({"sandbox", Tr::tr("Start the practice servers, and open on the first.")});
    parser.addPositionalArgument("SERVER", Tr::tr("A URL, a saved server's name, or stdio:COMMAND ARGS."), "[SERVER]");
    constexpr int wrongUsage = 2;
    if (!parser.parse(QCoreApplication::arguments()) ||
        parser.positionalArguments().size() + (parser.isSet("sandbox") ? 1 : 0) > 1) {
        QTextStream(stderr) << parser.errorText() << '\n' << parser.helpText();
        std::exit(wrongUsage);
    }
    parser.process(application);
    return {parser.isSet("sandbox"), parser.positionalArguments().value(0)};
}

} // namespace

int main(int argc, char **argv)
{
    QApplication::setApplicationName("mcpdesk");
    QApplication::setApplicationVersion(MCPDESK_VERSION);
    const Launch launch = readCommandLine(argc, argv);

    const QApplication application(argc, argv);
    QApplication::setQuitOnLastWindowClosed(false);
    ui::applyTheme();
    QApplication::setWindowIcon(ui::logo());

    store::expectDesktopLaunch();
    desk::Desk desk;
    ui::installTranslation(desk.profile());
    ui::MainWindow window(desk);
    QObject::connect(&window, &ui::MainWindow::finished, &application, [] { QApplication::exit(); });
    if (launch.sandbox)
        window.openSandbox();
    else if (!launch.server.isEmpty())
        window.openAddress(launch.server);
    else
        window.restore();
    window.show();
    const ui::CursorRest cursorRest(*window.windowHandle());
    return QApplication::exec();
}

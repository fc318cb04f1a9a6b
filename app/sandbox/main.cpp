#include "app/sandbox/Run.h"

#include <CLI/CLI.hpp>
#include <cstdio>
#include <iostream>
#include <thread>

using namespace mcpdesk;

namespace {

constexpr int wrongUsage = 2;

void exitAtEndOfInput()
{
    std::cin.ignore(std::numeric_limits<std::streamsize>::max());
    std::_Exit(0);
}

int runCommandLine(int argc, char **argv)
{
    std::string service;
    std::string account;
    std::vector<std::string> faults;
    int port = 0;
    bool exitWithStdin = false;
    sandbox::Options options;

    CLI::App app("A practice MCP server on this machine, not affiliated with the service that it imitates.\n"
                 "Its first output line is its MCP URL.",
                 "mcpdesk-sandbox");
    app.set_version_flag("--version", "mcpdesk-sandbox " MCPDESK_VERSION);
    app.add_option("service", service, "The service to imitate")
        ->required()
        ->check(CLI::IsMember({"paperclip", "deputise"}));
    app.add_option("--port", port, "The port on 127.0.0.1; by default a free one")->check(CLI::Range(0, 65535));
    app.add_option("--fault", faults, "Start with this fault on; repeatable. The home page lists them")
        ->type_name("NAME[=SECONDS]")
        ->allow_extra_args(false);
    app.add_option("--account", account, "The practice account that sign-in offers first")->type_name("EMAIL");
    app.add_flag("--auto-approve", options.autoApprove, "Sign in and consent without a page, for scripts");
    app.add_option("--token-ttl", options.tokenTtlSeconds, "The lifetime of access tokens, in seconds")
        ->check(CLI::Range(1, 86400));
    app.add_flag("--exit-with-stdin", exitWithStdin, "End when standard input closes");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError &error) {
        return app.exit(error) == 0 ? 0 : wrongUsage;
    }

    options.service = QString::fromStdString(service);
    options.account = QString::fromStdString(account);
    QStringList faultFlags;
    for (const std::string &fault : faults)
        faultFlags.append(QString::fromStdString(fault));
    if (exitWithStdin)
        std::thread(exitAtEndOfInput).detach();

    const Error error = sandbox::run(options, port, faultFlags).error();
    std::fprintf(stderr, "mcpdesk-sandbox: %s\n", qPrintable((error.cause + ' ' + error.advice).trimmed()));
    // A plain exit would wait for the thread that reads standard input.
    std::_Exit(error.kind == Error::Kind::Usage ? wrongUsage : 1);
}

} // namespace

int main(int argc, char **argv)
try {
    return runCommandLine(argc, argv);
} catch (const std::exception &error) {
    std::fprintf(stderr, "mcpdesk-sandbox: %s\n", error.what());
    return 1;
}

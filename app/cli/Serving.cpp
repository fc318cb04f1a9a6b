#include "app/cli/Serving.h"

#include "app/gateway/StdioFront.h"

namespace mcpdesk::cli {

void serveStdio(Command &command, std::unique_ptr<gateway::Responder> responder, const store::Server &server,
                IfUnreached ifUnreached)
{
    using gateway::StdioFront;
    auto *front = new StdioFront(
        std::move(responder),
        {.lastWait = server.timeout.value_or(mcp::defaultTimeout), .loginCommand = loginCommand(server)}, &command);
    QObject::connect(front, &StdioFront::logged, &command, [](const QString &line) { printNote(line); });
    QObject::connect(front, &StdioFront::failed, &command, [&command](const Error &error) { command.report(error); });
    QObject::connect(front, &StdioFront::finished, &command, [&command, front, ifUnreached] {
        std::optional<Error> error = front->loss();
        if (!error && ifUnreached == IfUnreached::Fail)
            error = front->unreached();
        command.finish(error ? exitFor(*error) : Exit::Done);
    });
    command.onInterrupt([front] { front->stop(); });
}

} // namespace mcpdesk::cli

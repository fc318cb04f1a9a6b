#include "ui/pages/docks/traffic/Resend.h"

#include "app/desk/Desk.h"
#include "app/desk/Recorded.h"
#include "app/desk/Session.h"
#include "app/desk/StoredCall.h"
#include "ui/pages/Shell.h"
#include "ui/pages/primitives/RequestPage.h"

namespace mcpdesk::ui {
namespace {

desk::Session *sessionToResendOn(Shell &shell, const QString &label)
{
    const auto isCurrent = [&] { return shell.currentSession() && shell.currentSession()->server().label() == label; };
    if (!isCurrent()) {
        const QList<store::Server> saved = shell.desk().servers().servers().value_or(QList<store::Server>());
        if (const auto found = std::ranges::find(saved, label, &store::Server::name); found != saved.end())
            shell.openServer(*found);
    }
    desk::Session *session = shell.currentSession();
    if (!session)
        shell.toast(Tr::tr("Open the server that this request should go to, then try again."));
    else if (!isCurrent())
        shell.toast(
            Tr::tr("This request was for another server. From here it goes to %1.").arg(session->server().label()));
    return session;
}

void openAsRawRequest(Shell &shell, const mcp::Request &request)
{
    if (auto *page = qobject_cast<RequestPage *>(shell.showPage("request")))
        page->setRequest(request.method, request.params);
}

} // namespace

void editAndResend(Shell &shell, const net::Exchange &exchange)
{
    const Result<mcp::Request> request = desk::requestIn(exchange);
    if (!request) {
        shell.toast(request.error().toString());
        return;
    }
    desk::Session *session = sessionToResendOn(shell, exchange.server);
    if (!session)
        return;
    if (request->method != u"tools/call") {
        openAsRawRequest(shell, *request);
        return;
    }
    session->tool(request->params["name"].toString(), session,
                  [&shell, session, request](const Result<mcp::Tool> &tool) {
                      if (tool)
                          shell.openCall(desk::storable(session->server(), desk::callFrom(*request, *tool),
                                                        shell.desk().redactor()));
                      else if (tool.error().reason == Error::Reason::NoSuchTool && shell.currentSession() == session)
                          openAsRawRequest(shell, *request);
                      else
                          shell.toast(tool.error().toString());
                  });
}

} // namespace mcpdesk::ui

#include "ui/pages/tools/ToolRun.h"

#include "ui/pages/SessionStatus.h"
#include "ui/pages/tools/ConfirmCall.h"

namespace mcpdesk::ui {

void ToolRun::start(desk::Session &session, desk::CallRequest request, QWidget *page)
{
    request.confirm = [self = QPointer(this), ask = confirmOver(page)](const desk::Confirmation &asked,
                                                                       std::function<void(bool)> answer) {
        self->m_asking = true;
        emit self->changed();
        ask(asked, [self, answer](bool yes) {
            if (self) {
                self->m_asking = false;
                self->m_declined = !yes;
                emit self->changed();
            }
            answer(yes);
        });
    };
    if (std::exchange(m_session, &session) != &session) {
        connect(&session, &desk::Session::grantChanged, this, [this] {
            if (m_session->grant())
                dropSignInError();
        });
    }
    m_asking = false;
    m_declined = false;
    m_progress = {};
    m_call = new desk::Call(session, std::move(request), this);
    connect(m_call, &desk::Call::finished, this, &ToolRun::finish);
    connect(m_call, &desk::Call::progressed, this, [this](const mcp::Progress &progress) {
        m_progress = progress;
        emit progressed();
    });
    emit changed();
}

void ToolRun::cancel()
{
    if (m_call)
        m_call->cancel();
}

void ToolRun::markSettled()
{
    m_report->outcome = store::Outcome::Settled;
    emit changed();
}

void ToolRun::finish(const desk::CallReport &report)
{
    desk::Call *call = std::exchange(m_call, nullptr);
    call->deleteLater();
    if (!m_declined) {
        if (m_report && m_report->reply.result.exists())
            m_previous = m_report->reply.result;
        m_request = call->request();
        m_report = report;
    }
    // The banner above the page gives the cause, and the way to sign in.
    if (lapseOf(*m_session))
        dropSignInError();
    emit finished(report);
    emit changed();
}

void ToolRun::dropSignInError()
{
    if (!m_report || !m_report->error || m_report->error->mayHaveRun)
        return;
    if (m_report->error->remedy == Error::Remedy::SignIn || m_report->error->remedy == Error::Remedy::MoreScope) {
        m_report->error.reset();
        emit changed();
    }
}

} // namespace mcpdesk::ui

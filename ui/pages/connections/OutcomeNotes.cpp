#include "app/desk/Call.h"
#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/desk/StoredCall.h"
#include "app/desk/vendors/Reads.h"
#include "ui/pages/Shell.h"
#include "ui/pages/connections/GuidanceBanner.h"
#include "ui/pages/connections/Panels.h"
#include "ui/pages/tools/ConfirmCall.h"
#include "ui/pages/tools/ToolHost.h"
#include "ui/viewers/ResultView.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

#include <QPushButton>

namespace mcpdesk::ui {
namespace {

/// Runs the read as any other call, and shows its result.
QWidget *makeReadSheet(desk::Session &session, const vendors::ToolRead &read)
{
    auto *result = new ResultView;
    auto *sheet = new StateView(widgetOf(padded(column(
        {hint(Tr::tr("This is the result of %1. Close it to go back to the write.").arg(read.tool)), {result, 1}}))));
    sheet->showLoading(Tr::tr("Reading the current state…"), [sheet] { sheet->deleteLater(); });
    QObject::connect(&session, &QObject::destroyed, sheet, &QObject::deleteLater);
    session.tool(read.tool, sheet, [&session, read, sheet, result](const Result<mcp::Tool> &tool) {
        if (!tool)
            return sheet->showError(tool.error());
        auto *call =
            new desk::Call(session, {.tool = *tool, .arguments = read.arguments, .confirm = confirmOver(sheet)}, sheet);
        QObject::connect(call, &desk::Call::finished, sheet, [sheet, result](const desk::CallReport &report) {
            if (report.error)
                return sheet->showError(*report.error);
            result->setResult({.value = report.reply.result, .raw = report.reply.raw, .elapsedMs = report.durationMs});
            sheet->showContent();
        });
    });
    return sheet;
}

class OutcomeNotes : public Banner {
public:
    OutcomeNotes(Shell &shell, ToolHost &host) : m_shell(shell), m_host(host)
    {
        connect(&host, &ToolHost::reportChanged, this, &OutcomeNotes::present);
    }

private:
    void present()
    {
        const desk::CallReport *report = m_host.shownReport();
        if (!report || report->outcome == store::Outcome::Settled)
            return hide();
        const vendors::Guidance guidance = desk::guidanceFor(m_host.session(), *m_host.shownRequest(), *report);
        showGuidance(*this, m_shell, guidance);
        if (!guidance.problems.empty())
            m_host.form().showProblems(guidance.problems);
        if (guidance.readFirst) {
            addButton(Tr::tr("Read current state"), [this, read = *guidance.readFirst] {
                m_shell.showSheet(Tr::tr("Current state"), makeReadSheet(m_host.session(), read));
            });
        }
        if (guidance.retryAfter)
            countDown(report->reply.exchange, *guidance.retryAfter);
    }

    void countDown(ExchangeId exchange, std::chrono::seconds wait)
    {
        // The wait goes on while another tool is on screen.
        auto &[waitsFor, deadline] = m_waits[m_host.tool().name()];
        if (std::exchange(waitsFor, exchange) != exchange)
            deadline = QDeadlineTimer(wait);
        QPushButton *button = addButton({}, [this] {
            desk::Session &session = m_host.session();
            m_shell.openCall(desk::storable(session.server(), *m_host.shownRequest(), session.desk().redactor()), true);
        });
        auto *timer = new QTimer(button);
        const auto tick = [button, timer, until = deadline] {
            const auto left = std::chrono::ceil<std::chrono::seconds>(until.remainingTimeAsDuration());
            button->setEnabled(until.hasExpired());
            button->setText(until.hasExpired() ? Tr::tr("Run again")
                                               : Tr::tr("Run again in %1").arg(vendors::describeWait(left)));
            if (until.hasExpired())
                timer->stop();
        };
        connect(timer, &QTimer::timeout, button, tick);
        timer->start(250);
        tick();
    }

    Shell &m_shell;
    ToolHost &m_host;
    QHash<QString, std::pair<ExchangeId, QDeadlineTimer>> m_waits;
};

} // namespace

QWidget *makeOutcomeNotes(Shell &shell, ToolHost &host)
{
    return new OutcomeNotes(shell, host);
}

} // namespace mcpdesk::ui

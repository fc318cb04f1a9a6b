#include "ui/pages/tools/ResultPane.h"

#include "app/desk/Desk.h"
#include "app/desk/NextPage.h"
#include "app/desk/Session.h"
#include "ui/pages/Shell.h"
#include "ui/pages/tools/ToolRun.h"
#include "ui/viewers/DiffView.h"
#include "ui/viewers/ResultView.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

#include <QLocale>
#include <QMenu>
#include <QProgressBar>

namespace mcpdesk::ui {
namespace {
constexpr int progressSteps = 1000;
constexpr int comparisonChoices = 15;
} // namespace

ResultPane::ResultPane(Shell &shell, desk::Session &session)
    : m_shell(shell),
      m_session(session),
      m_banner(new Banner),
      m_notices(column({}, 0)),
      m_progress(named(new QProgressBar, Tr::tr("Progress"))),
      m_progressText(hint()),
      m_resultSlot(column({})),
      m_states(new StateView(widgetOf(m_resultSlot)))
{
    m_progress->setRange(0, progressSteps);
    m_progress->setTextVisible(false);
    m_notices->setSpacing(space::s);
    for (QWidget *notice : std::initializer_list<QWidget *>{m_banner, m_progress, m_progressText})
        addPanel(notice);
    setLayout(padded(column({m_notices, {m_states, 1}}), 12));
    present();
}

void ResultPane::setRun(ToolRun *run)
{
    if (run == m_run)
        return;
    if (m_run)
        m_run->disconnect(this);
    m_run = run;
    if (run) {
        connect(run, &ToolRun::changed, this, &ResultPane::present);
        connect(run, &ToolRun::progressed, this, &ResultPane::presentProgress);
    }
    present();
}

void ResultPane::addPanel(QWidget *panel)
{
    m_notices->addWidget(panel);
}

void ResultPane::present()
{
    m_banner->hide();
    presentProgress();
    const desk::CallReport *report = m_run ? m_run->report() : nullptr;
    if (m_run && m_run->isAsking()) {
        m_states->showEmpty("help", Tr::tr("Waiting for your answer"), Tr::tr("Nothing has been sent."));
    } else if (m_run && m_run->isRunning()) {
        m_states->showLoading(Tr::tr("Waiting for the server…"));
    } else if (!report) {
        m_states->showEmpty("play", Tr::tr("No result yet"), Tr::tr("Fill in the form and run the tool."));
    } else {
        presentTrouble(*report);
        presentResult(*report);
    }
}

void ResultPane::presentProgress()
{
    const mcp::Progress progress = m_run && m_run->isRunning() ? m_run->progress() : mcp::Progress();
    const bool measured = progress.done && progress.total && *progress.total > 0;
    m_progress->setVisible(measured);
    QStringList words{progress.message.left(300)};
    if (measured) {
        m_progress->setValue(qRound(progressSteps * qBound(0.0, *progress.done / *progress.total, 1.0)));
        words.prepend(Tr::tr("%1 of %2").arg(QString::number(*progress.done), QString::number(*progress.total)));
    } else if (progress.done) {
        words.prepend(QString::number(*progress.done));
    }
    words.removeAll(QString());
    m_progressText->setText(words.join(" · "));
    m_progressText->setVisible(!words.isEmpty());
}

void ResultPane::presentTrouble(const desk::CallReport &report)
{
    if (report.outcome == store::Outcome::Settled) {
        m_banner->showNotice(Tone::Neutral, Tr::tr("Marked as settled"),
                             Tr::tr("The history no longer asks about this write."));
    } else if (report.outcome == store::Outcome::Unknown) {
        const Error error = report.error.value_or(Error());
        m_banner->showNotice(Tone::Warning, Tr::tr("Outcome unknown"), (error.cause + '\n' + error.advice).trimmed());
        m_banner->addButton(Tr::tr("Retry"), [this] { emit repeatRequested(); })
            ->setToolTip(m_run->request().isSafeToRetry()
                             ? Tr::tr("Send the very same write again; its id keeps it from running twice")
                             : Tr::tr("Send the very same write again, which may do it twice"));
        m_banner->addButton(Tr::tr("Mark settled"), [this] { settle(); });
        if (error.exchange != 0)
            m_banner->addButton(Tr::tr("Show exchange"), [this, error] { m_shell.showExchange(error.exchange); });
    } else if (report.error) {
        std::function<void()> repeat;
        if (report.error->kind != Error::Kind::Refused)
            repeat = [this] { emit repeatRequested(); };
        m_banner->showError(*report.error, repeat);
    }
}

void ResultPane::presentResult(const desk::CallReport &report)
{
    if (!report.reply.result.exists()) {
        m_states->showEmpty("inbox", report.outcome == store::Outcome::NotSent ? Tr::tr("Nothing was sent")
                                                                               : Tr::tr("No result"));
        return;
    }
    if (!m_result) {
        m_result = new ResultView;
        m_resultSlot->addWidget(m_result);
        connect(m_result, &ResultView::valueSent, this, &ResultPane::valueSent);
        connect(m_result, &ResultView::compareRequested, this, &ResultPane::chooseComparison);
        connect(m_result, &ResultView::resourceLinkOpened, &m_shell, &Shell::openResource);
        connect(m_result, &ResultView::nextPageRequested, this, &ResultPane::nextPageRequested);
    }
    const desk::CallRequest &request = m_run->request();
    m_result->setResult({.value = report.reply.result,
                         .raw = report.reply.raw,
                         .elapsedMs = report.durationMs,
                         .mismatches = report.outputMismatches,
                         .previous = m_run->previous(),
                         .nextPage = std::bind_front(desk::nextPage, request.tool, request.arguments)});
    m_states->showContent();
}

void ResultPane::settle()
{
    const store::CallId id = m_run->report()->historyId;
    m_session.desk().history().settle(id, m_run, [this, id, run = m_run.data()](const Result<> &settled) {
        if (!settled)
            m_shell.toast(settled.error().toString());
        else if (run->report() && run->report()->historyId == id)
            run->markSettled();
    });
}

void ResultPane::chooseComparison()
{
    const store::HistoryQuery query{
        .tool = m_run->request().tool.name(), .limit = comparisonChoices, .withResults = true};
    m_session.desk().history().search(query, this, [this](const Result<QList<store::HistoryEntry>> &found) {
        auto *menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        for (const store::HistoryEntry &entry : found.value_or(QList<store::HistoryEntry>())) {
            if (!entry.result.exists())
                continue;
            const QString when = QLocale().toString(entry.started.toLocalTime(), "d MMM hh:mm:ss");
            menu->addAction(
                plainMenuText(when + " · " + entry.call.server + " · " + json::plainText(entry.call.arguments)), this,
                [this, entry, when] {
                    auto *changes = new DiffView;
                    changes->compareResults({when, entry.result}, {Tr::tr("This result"), m_result->result().value});
                    m_shell.showSheet(Tr::tr("Compare results"), widgetOf(padded(column({changes}))));
                });
        }
        if (menu->isEmpty())
            menu->addAction(Tr::tr("The history holds no result of this tool"))->setEnabled(false);
        menu->popup(QCursor::pos());
    });
}

} // namespace mcpdesk::ui

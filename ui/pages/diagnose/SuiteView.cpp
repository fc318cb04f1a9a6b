#include "ui/pages/diagnose/SuiteView.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "ui/pages/Shell.h"
#include "ui/pages/diagnose/ReportTable.h"
#include "ui/pages/diagnose/SupportPages.h"
#include "ui/pages/diagnose/SupportParts.h"
#include "ui/pages/tools/ConfirmCall.h"
#include "ui/viewers/DiffView.h"
#include "ui/viewers/PaneStack.h"
#include "ui/viewers/SaveFile.h"
#include "ui/viewers/TextView.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

#include <QCompleter>
#include <QFileInfo>

namespace mcpdesk::ui {
namespace {

ReportCell statusCell(checks::StepReport::Status status)
{
    return QList<ReportCell>{{Tr::tr("passed"), Tone::Success},
                             {Tr::tr("failed"), Tone::Danger},
                             {Tr::tr("skipped"), Tone::Neutral},
                             {Tr::tr("not confirmed"), Tone::Warning}}
        .at(static_cast<int>(status));
}

ReportCell verdictCell(const diagnose::ReplayedCall &call)
{
    using enum diagnose::ReplayedCall::Verdict;
    const bool compared = call.verdict != NotRun && call.verdict != NotCompared;
    return {describe(call.verdict), call.fails() ? Tone::Danger : compared ? Tone::Success : Tone::Neutral};
}

PaneStack::Pane jsonPane(const QString &title, const json::Value &value)
{
    return {title, [value] { return TextView::ofJson(value); }};
}

} // namespace

SuiteView::SuiteView(Shell &shell, desk::Session *session)
    : m_shell(shell),
      m_session(session),
      m_start(onClick(primaryButton(Tr::tr("Run the suite"), "play"), this, [this] { run(); })),
      m_cancel(onClick(secondaryButton(Tr::tr("Cancel")), this, [this] { m_run->cancel(); })),
      m_save(onClick(quietButton(Tr::tr("Save suite…"), "download"), this,
                     [this] { saveAsJson(this, "suite.json", toJson(m_suite)); })),
      m_junit(onClick(
          quietButton(Tr::tr("Save JUnit…"), "file-text"), this,
          [this] { saveFile(this, "results.xml", [report = m_report] { return checks::toJUnit({report}); }); })),
      m_server(named(dataField({}, Tr::tr("A saved server's name, or a URL")), Tr::tr("Server to run against"))),
      m_command(dataField()),
      m_commandRow(widgetOf(column(
          {divider(), padded(row({new Label(Tr::tr("Save the suite, and run this in CI"), Font::Body, Color::Muted),
                                  {copyableField(m_command, Tr::tr("Command for CI")), 1}}),
                             space::m, space::s)},
          0))),
      m_summary((new Label({}, Font::Body, Color::Muted))->elided()),
      m_variableRow(row({})),
      m_banner(new Banner),
      m_table(new ReportTable(
          Tr::tr("Suite"), {{Tr::tr("Step"), 200}, {Tr::tr("Result"), 116}, {Tr::tr("Took"), 72}, {Tr::tr("Detail")}})),
      m_problem(new Banner),
      m_details(new PaneStack(Tr::tr("Step details"))),
      m_state(new StateView(splitter("suite", Qt::Horizontal,
                                     {m_table->widget(), widgetOf(padded(column({m_problem, {m_details, 1}}), 12))},
                                     {580, 460})))
{
    auto *open = onClick(secondaryButton(Tr::tr("Open a suite…"), "folder"), this, [this] { openFile(); });
    setLayout(
        underControls(column({row({m_start, m_cancel, open, m_server, Gap{space::s}, {m_summary, 1}, m_junit, m_save}),
                              m_variableRow}),
                      widgetOf(column({new Strip(m_banner), {m_state, 1}, m_commandRow}, 0))));
    m_commandRow->hide();
    connect(m_server, &QLineEdit::textChanged, this, &SuiteView::showCommand);
    open->setVisible(session);
    m_server->setVisible(!session);
    m_server->setFixedWidth(300);
    QStringList names;
    for (const store::Server &server : shell.desk().servers().servers().value_or(QList<store::Server>()))
        names += server.name;
    m_server->setCompleter(new QCompleter(names, this));
    connect(m_table, &ReportTable::rowChosen, this, &SuiteView::showStep);
    m_state->showEmpty("flask", Tr::tr("Keep it fixed with a test"),
                       Tr::tr("Open a suite, or select calls in History and choose \"Turn into a test suite\"."));
    m_state->addButton(onClick(secondaryButton(Tr::tr("Start from the latest calls"), "history"), this,
                               [this] { takeRecentCalls(); }));
    setRunning(false);
}

SuiteView::~SuiteView()
{
    // A call that is under way ends before its session does.
    delete m_run;
}

void SuiteView::suggestServer(const QString &label)
{
    m_server->setText(label);
}

void SuiteView::setSuite(const checks::Suite &suite, const diagnose::Bundle &recorded)
{
    delete std::exchange(m_run, nullptr);
    m_suite = suite;
    m_recorded = recorded;
    m_report = {};
    m_start->setText(isReplay() ? Tr::tr("Replay against") : Tr::tr("Run the suite"));
    m_summary->setText(isReplay() ? Tr::tr("Each write asks first.") : m_session ? suite.name : QString());
    m_commandRow->setVisible(!isReplay());
    showCommand();
    clearLayout(m_variableRow);
    m_variables.clear();
    for (const QString &name : suite.missingVariables()) {
        QLineEdit *field = m_variables[name] = named(dataField({}, name), name);
        field->setEchoMode(QLineEdit::Password);
        m_variableRow->addWidget(field);
    }
    m_table->setRows(QList<ReportRow>(suite.steps.size()));
    for (qsizetype row = 0; row < suite.steps.size(); ++row)
        showRow(row);
    m_state->showContent();
    setRunning(false);
}

void SuiteView::openFile()
{
    chooseFile(this, Tr::tr("Suites (*.json)"), [this](const QString &path) {
        inBackground(
            this, [path] { return checks::readSuiteFile(path); },
            [this, path](const Result<checks::Suite> &suite) {
                if (!suite)
                    return m_banner->showError(suite.error());
                m_banner->hide();
                m_file = QFileInfo(path).fileName();
                setSuite(*suite);
            });
    });
}

void SuiteView::takeRecentCalls()
{
    constexpr int recentCalls = 20;
    const store::HistoryQuery query{
        .target = store::targetOf(m_session->server()), .limit = recentCalls, .withResults = true};
    m_shell.desk().history().search(query, this, [this](Result<QList<store::HistoryEntry>> calls) {
        if (!calls)
            return m_banner->showError(calls.error());
        calls->removeIf([](const store::HistoryEntry &entry) { return entry.outcome != store::Outcome::Ok; });
        if (calls->isEmpty())
            return m_banner->showNotice(Tone::Neutral, Tr::tr("No recent call has succeeded"),
                                        Tr::tr("Run a tool first."));
        m_banner->hide();
        std::ranges::reverse(*calls);
        setSuite(checks::suiteFromHistory(m_session->server().label(), *calls, m_shell.desk().redactor()));
    });
}

/// CI has none of the saved servers, so the command names the address.
void SuiteView::showCommand()
{
    const Result<store::Server> server =
        m_session ? m_session->server() : m_shell.desk().servers().resolve(m_server->text().trimmed());
    m_command->setText(joinWords(
        {"mcpdesk-cli", "test", server ? server->shownAddress() : "SERVER", m_file, "--junit", "results.xml"}));
    m_command->setCursorPosition(0);
}

Result<desk::Session *> SuiteView::target()
{
    if (m_session)
        return m_session;
    const QString name = m_server->text().trimmed();
    if (name.isEmpty())
        return fail(Error::Kind::Usage, Step::Input, Tr::tr("No server is named."),
                    Tr::tr("Enter the one to send the calls to."));
    return m_shell.desk().servers().resolve(name).map([this](const store::Server &server) {
        if (!m_ownSession || m_ownSession->server() != server)
            delete std::exchange(
                m_ownSession,
                new desk::Session(m_shell.desk(), server, {.signIn = auth::Authenticator::Policy::SignIn}, this));
        return m_ownSession;
    });
}

void SuiteView::run()
{
    delete std::exchange(m_run, nullptr);
    m_banner->hide();
    const Result<desk::Session *> session = target();
    if (!session)
        return m_banner->showError(session.error());
    checks::Suite suite = m_suite;
    for (const auto &[name, field] : m_variables.asKeyValueRange()) {
        if (field->text().isEmpty())
            continue;
        if (const Result<> supplied = suite.supply(name, field->text()); !supplied)
            return m_banner->showError(supplied.error());
        m_shell.desk().redactor().remember(field->text());
    }
    m_report = {};
    for (qsizetype row = 0; row < suite.steps.size(); ++row)
        showRow(row);
    const desk::Confirm confirm = confirmOver(this);
    m_run = new checks::SuiteRun(**session, suite,
                                 isReplay() ? diagnose::replayOptions(confirm) : checks::SuiteOptions{confirm}, this);
    connect(m_run, &checks::SuiteRun::stepFinished, this, &SuiteView::takeStep);
    connect(m_run, &checks::SuiteRun::finished, this, &SuiteView::showEnd);
    showProgress();
    setRunning(true);
}

void SuiteView::takeStep(const checks::StepReport &step)
{
    m_report.steps += step;
    showRow(m_report.steps.size() - 1);
    showProgress();
}

void SuiteView::showProgress()
{
    const qsizetype steps = m_suite.steps.size();
    m_summary->setText(Tr::tr("Running step %1 of %2…")
                           .arg(QString::number(qMin(m_report.steps.size() + 1, steps)), QString::number(steps)));
}

void SuiteView::showRow(qsizetype row)
{
    ReportRow cells{m_suite.steps.at(row).name, {}, {}, {}};
    if (row < m_report.steps.size()) {
        const checks::StepReport &step = m_report.steps.at(row);
        cells[1] = statusCell(step.status);
        cells[2] = {Tr::tr("%1 ms").arg(step.durationMs), Color::Muted};
        cells[3] = step.messages.value(0);
        if (isReplay()) {
            const diagnose::ReplayedCall call = diagnose::compareReplay(m_recorded, row, step);
            cells[1] = verdictCell(call);
            cells[3] = step.messages.value(0, call.whyNotCompared);
        }
    } else if (isReplay()) {
        const store::HistoryEntry &entry = m_recorded.calls.at(row);
        cells[1] = {store::describe(entry.outcome),
                    entry.outcome == store::Outcome::Ok ? Tone::Neutral : Tone::Warning};
        cells[3] = {Tr::tr("As recorded. %1").arg(entry.error), Color::Muted};
    }
    m_table->setRow(row, cells);
    if (row == m_table->chosenRow())
        showStep(row);
}

void SuiteView::showStep(qsizetype row)
{
    const checks::StepReport step = m_report.steps.value(row);
    const store::HistoryEntry entry = m_recorded.calls.value(row);
    const json::Value &recorded = entry.result;
    const bool isShape = m_recorded.hasOnlyShapeOf(entry);
    QList<PaneStack::Pane> panes;
    if (recorded.exists() && !isShape && !entry.resultTooLarge() && step.result.exists()) {
        panes += {Tr::tr("Differences"), [recorded, replayed = step.result] {
                      auto *view = new DiffView;
                      view->compareResults({Tr::tr("Recorded"), recorded}, {Tr::tr("Now"), replayed});
                      return view;
                  }};
    }
    if (step.result.exists())
        panes += jsonPane(Tr::tr("Result"), step.result);
    if (recorded.exists())
        panes += jsonPane(isShape ? Tr::tr("Recorded shape") : Tr::tr("Recorded"), recorded);
    panes += jsonPane(Tr::tr("Step"), toJson(checks::Suite{.steps = {m_suite.steps.at(row)}})["steps"].at(0));
    m_details->setPanes(panes);
    m_problem->hide();
    if (!step.messages.isEmpty()) {
        m_problem->showNotice(step.status == checks::StepReport::Status::Failed ? Tone::Danger : Tone::Warning,
                              m_suite.steps.at(row).name, step.messages.mid(0, 3).join('\n'));
    } else if (isReplay()) {
        if (const QString why = diagnose::compareReplay(m_recorded, row, step).whyNotCompared; !why.isEmpty())
            m_problem->showNotice(Tone::Neutral, Tr::tr("It succeeded, but was not compared"), why);
    }
}

void SuiteView::showEnd(const checks::SuiteReport &report)
{
    m_report = report;
    m_summary->setText(report.summary());
    if (std::optional<Error> failure = report.failure) {
        // The window would carry out a remedy on the server that is on screen.
        if (!m_session)
            failure->remedy = Error::Remedy::Retry;
        m_banner->showError(*failure, [this] { run(); });
    }
    setRunning(false);
}

void SuiteView::setRunning(bool running)
{
    m_start->setEnabled(!running && !m_suite.steps.isEmpty());
    m_cancel->setVisible(running);
    m_save->setVisible(!m_suite.steps.isEmpty());
    m_junit->setVisible(!running && m_report.started.isValid());
}

void showSuiteOfCalls(Shell &shell, const QList<store::HistoryEntry> &calls)
{
    auto *view = new SuiteView(shell, nullptr);
    view->setSuite(checks::suiteFromHistory(calls.first().call.server, calls, shell.desk().redactor()));
    // The practice servers have a name, but are not saved under it.
    const store::Call &first = calls.first().call;
    view->suggestServer(shell.desk().servers().resolve(first.server) ? first.server : first.address);
    shell.showSheet(Tr::tr("A test suite from history"), view);
}

} // namespace mcpdesk::ui

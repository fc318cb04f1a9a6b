#include "app/desk/Session.h"
#include "app/diagnose/doctor/Doctor.h"
#include "ui/pages/Shell.h"
#include "ui/pages/diagnose/DiagnosisView.h"
#include "ui/pages/diagnose/SupportPages.h"
#include "ui/pages/diagnose/SupportParts.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/MarkdownView.h"
#include "ui/widgets/StateView.h"

#include <QCheckBox>
#include <QComboBox>

namespace mcpdesk::ui {
namespace {

class DoctorPane : public QWidget {
public:
    DoctorPane(Shell &shell, desk::Session &session);
    ~DoctorPane() override;

private:
    void run();
    void cancel();
    void showProgress();
    void showEnd(const Result<diagnose::Checkup> &checkup);
    void setRunning(bool running);

    Shell &m_shell;
    desk::Session &m_session;
    QPushButton *m_run = onClick(primaryButton(Tr::tr("Run the doctor"), "pulse"), this, [this] { run(); });
    QPushButton *m_cancel = onClick(secondaryButton(Tr::tr("Cancel")), this, [this] { cancel(); });
    Spinner *m_spinner = new Spinner;
    QComboBox *m_assistant = assistantChoice(Tr::tr("Connect as"), "MCP Desk");
    QCheckBox *m_signsIn = new QCheckBox(Tr::tr("Try a sign-in"));
    QCheckBox *m_registers = new QCheckBox(Tr::tr("Try the assistants' registrations"));
    Banner *m_prompt = new Banner;
    DiagnosisView *m_view = new DiagnosisView;
    StateView *m_state = new StateView(m_view);
    QPointer<diagnose::Doctor> m_doctor;
    QString m_report;
    QToolButton *m_copy = copyButton(Tr::tr("Copy the report as Markdown"), [this] { return m_report; });
};

DoctorPane::DoctorPane(Shell &shell, desk::Session &session) : m_shell(shell), m_session(session)
{
    m_signsIn->setToolTip(
        Tr::tr("Registers a client, signs in, and revokes that again. Your saved sign-in stays as it is."));
    m_registers->setToolTip(
        Tr::tr("Registers a client with each assistant's redirect URIs. They stay on the server, unused."));
    setLayout(
        underControls(row({m_run, m_cancel, Gap{space::s}, new Label(Tr::tr("Connect as"), Font::Body, Color::Muted),
                           m_assistant, Gap{space::s}, m_signsIn, m_registers, Stretch{}, m_spinner, m_copy}),
                      widgetOf(column({new Strip(m_prompt), {m_state, 1}}, 0))));
    if (session.server().isStdio()) {
        m_signsIn->hide();
        m_registers->hide();
    }
    setRunning(false);
    m_state->showEmpty("pulse", Tr::tr("Find where a connection fails"),
                       Tr::tr("The doctor walks each step from the address to the catalog, and tells which assistants "
                              "will work. It calls no tool."));
    connect(m_view, &DiagnosisView::exchangeRequested, &shell, &Shell::showExchange);
}

DoctorPane::~DoctorPane()
{
    if (m_doctor)
        m_doctor->disconnect(this);
    cancel();
}

void DoctorPane::run()
{
    diagnose::DoctorOptions options{.registers = m_registers->isChecked(), .signsIn = m_signsIn->isChecked()};
    if (const Result<assistants::Preset> assistant = assistants::findAssistant(m_assistant->currentData().toString()))
        options.assistant = *assistant;
    // It outlives the pane for as long as it takes to revoke a trial sign-in.
    auto *owner = new QObject(&m_shell);
    m_doctor = new diagnose::Doctor(m_session.desk(), m_session.server(), options, owner,
                                    [owner, pane = QPointer(this)](const auto &checkup) {
                                        owner->deleteLater();
                                        if (pane)
                                            pane->showEnd(checkup);
                                    });
    connect(m_doctor, &diagnose::Doctor::progressed, this, &DoctorPane::showProgress);
    m_report.clear();
    setRunning(true);
    showProgress();
}

void DoctorPane::cancel()
{
    if (m_doctor)
        m_doctor->cancel();
}

void DoctorPane::showProgress()
{
    m_view->setDiagnosis(m_doctor->diagnosis());
    m_state->showContent();
    const std::optional<auth::Prompt> prompt = m_doctor->prompt();
    if (!prompt)
        return m_prompt->hide();
    const QString code = prompt->userCode.isEmpty() ? QString() : Tr::tr("The code is %1.").arg(prompt->userCode);
    m_prompt->showNotice(Tone::Accent, Tr::tr("Sign in at %1 for the trial").arg(prompt->url.host()),
                         QStringList{Tr::tr("If that page shows an error, cancel here."), code, prompt->browserProblem}
                             .join(' ')
                             .trimmed());
    m_prompt->addButton(Tr::tr("Open the page"), [url = prompt->url] { openWebLink(url); });
}

void DoctorPane::showEnd(const Result<diagnose::Checkup> &checkup)
{
    if (checkup) {
        m_view->setDiagnosis(checkup->diagnosis);
        m_report = toMarkdown(checkup->diagnosis);
    } else {
        m_state->showError(checkup.error());
    }
    setRunning(false);
}

void DoctorPane::setRunning(bool running)
{
    m_run->setEnabled(!running);
    m_cancel->setVisible(running);
    m_spinner->setVisible(running);
    m_copy->setEnabled(!m_report.isEmpty());
}

} // namespace

QWidget *makeDoctorPane(Shell &shell, desk::Session &session)
{
    return new DoctorPane(shell, session);
}

} // namespace mcpdesk::ui

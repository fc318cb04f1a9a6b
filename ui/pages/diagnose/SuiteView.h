#pragma once

#include "app/diagnose/bundle/Replay.h"

#include <QWidget>

class QBoxLayout;
class QLineEdit;
class QPushButton;

namespace mcpdesk::ui {

class Banner;
class Label;
class PaneStack;
class ReportTable;
class Shell;
class StateView;

/// A suite's steps, and a run of them.
class SuiteView : public QWidget {
public:
    /// With a `session`, which outlives it, it opens suites from files and runs them there. Without, the user names a
    /// server.
    SuiteView(Shell &shell, desk::Session *session);
    ~SuiteView() override;

    /// With the `recorded` bundle that the suite was made from, a run is a replay.
    void setSuite(const checks::Suite &suite, const diagnose::Bundle &recorded = {});
    void suggestServer(const QString &label);

private:
    bool isReplay() const { return !m_recorded.calls.isEmpty(); }
    void openFile();
    void takeRecentCalls();
    void showCommand();
    Result<desk::Session *> target();
    void run();
    void takeStep(const checks::StepReport &step);
    void showProgress();
    void showRow(qsizetype row);
    void showStep(qsizetype row);
    void showEnd(const checks::SuiteReport &report);
    void setRunning(bool running);

    Shell &m_shell;
    desk::Session *m_session;
    desk::Session *m_ownSession = nullptr;
    checks::Suite m_suite;
    QString m_file = "suite.json";
    diagnose::Bundle m_recorded;
    checks::SuiteReport m_report;
    checks::SuiteRun *m_run = nullptr;
    QHash<QString, QLineEdit *> m_variables;

    QPushButton *m_start;
    QPushButton *m_cancel;
    QPushButton *m_save;
    QPushButton *m_junit;
    QLineEdit *m_server;
    QLineEdit *m_command;
    QWidget *m_commandRow;
    Label *m_summary;
    QBoxLayout *m_variableRow;
    Banner *m_banner;
    ReportTable *m_table;
    Banner *m_problem;
    PaneStack *m_details;
    StateView *m_state;
};

} // namespace mcpdesk::ui

#pragma once

#include "app/json/Value.h"

#include <QPointer>
#include <QWidget>

class QBoxLayout;
class QProgressBar;

namespace mcpdesk::desk {
class Session;
struct CallReport;
} // namespace mcpdesk::desk

namespace mcpdesk::ui {

class Banner;
class Label;
class ResultView;
class Shell;
class StateView;
class ToolRun;

/// What became of a tool's latest call: progress, an error, an unknown outcome, the result.
class ResultPane : public QWidget {
    Q_OBJECT

public:
    ResultPane(Shell &shell, desk::Session &session);

    /// Null for a tool that has not been run.
    void setRun(ToolRun *run);
    void addPanel(QWidget *panel);

signals:
    /// Run the same call as a new one, or as a retry of the unknown write.
    void repeatRequested();
    void valueSent(const mcpdesk::json::Value &value, const QString &name);
    /// `change` holds the argument that leads there.
    void nextPageRequested(const mcpdesk::json::Value &change);

private:
    void present();
    void presentProgress();
    void presentTrouble(const desk::CallReport &report);
    void presentResult(const desk::CallReport &report);
    void settle();
    void chooseComparison();

    Shell &m_shell;
    desk::Session &m_session;
    QPointer<ToolRun> m_run;
    Banner *m_banner;
    QBoxLayout *m_notices;
    QProgressBar *m_progress;
    Label *m_progressText;
    QBoxLayout *m_resultSlot;
    ResultView *m_result = nullptr;
    StateView *m_states;
};

} // namespace mcpdesk::ui

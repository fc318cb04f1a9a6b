#pragma once

#include "app/mcp/Request.h"

#include <QWidget>

namespace mcpdesk::ui {

class ResultView;
class Shell;
class StateView;

/// Sends one request at a time and shows what became of it.
class ReplyPane : public QWidget {
    Q_OBJECT

public:
    using Sender = std::function<void(QObject *context, Callback<mcp::Reply> done)>;

    explicit ReplyPane(Shell &shell);

    /// Cancels what is running, and forgets the last result.
    void reset(const QString &iconName, const QString &title, const QString &hint);
    /// Cancels what is running. Only a read is offered again after a failure.
    void read(const Sender &send);
    void write(const Sender &send);
    /// Reads again while the last result stays on screen.
    void refresh(const Sender &send);
    bool isBusy() const { return m_request != nullptr; }
    ResultView &view() { return *m_view; }

signals:
    void busyChanged();

private:
    void start(const Sender &send, bool repeatable);
    void showWaiting(bool repeatable);
    void stop();

    ResultView *m_view;
    StateView *m_states;
    QObject *m_request = nullptr;
};

/// Runs `action` on Ctrl+Enter while `page` is on screen, and returns a label that says so.
QWidget *runShortcut(QWidget *page, std::function<void()> action);

} // namespace mcpdesk::ui

#pragma once

#include "app/desk/Call.h"

class QWidget;

namespace mcpdesk::ui {

/// The latest call of one tool. It goes on, and keeps its result, while other tools are on screen.
class ToolRun : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// Concerns are put to the user in a dialog over `page`.
    void start(desk::Session &session, desk::CallRequest request, QWidget *page);
    void cancel();
    void markSettled();

    bool isRunning() const { return m_call != nullptr; }
    /// The call waits for a yes, and nothing has been sent.
    bool isAsking() const { return m_call && m_asking; }
    const desk::CallRequest &request() const { return m_request; }
    const mcp::Progress &progress() const { return m_progress; }
    /// Null before the first call ends, and while another runs.
    const desk::CallReport *report() const { return m_report && !m_call ? &*m_report : nullptr; }
    /// The result before this one.
    const json::Value &previous() const { return m_previous; }

signals:
    /// It started, ended or was settled.
    void changed();
    void progressed();
    /// The call ended with `report`, which is not kept if the user declined to send it.
    void finished(const mcpdesk::desk::CallReport &report);

private:
    void finish(const desk::CallReport &report);
    /// Drops the report's error if it only asks for a sign-in.
    void dropSignInError();

    desk::Session *m_session = nullptr;
    desk::Call *m_call = nullptr;
    desk::CallRequest m_request;
    mcp::Progress m_progress;
    std::optional<desk::CallReport> m_report;
    json::Value m_previous;
    bool m_asking = false;
    bool m_declined = false;
};

} // namespace mcpdesk::ui

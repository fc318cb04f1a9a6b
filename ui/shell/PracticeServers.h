#pragma once

#include "app/store/Server.h"

#include <QObject>
#include <array>

class QProcess;

namespace mcpdesk::desk {
class Desk;
}

namespace mcpdesk::ui {

class WindowState;

/// Runs the practice servers as children. They forget every sign-in when they end, so we forget ours too; they
/// keep their ports where they can, so that drafts and history still belong to them.
class PracticeServers : public QObject {
    Q_OBJECT

public:
    PracticeServers(desk::Desk &desk, WindowState &state);
    ~PracticeServers() override;

    /// Yields Paperclip first, and starts only what is not running.
    void start(QObject *context, Callback<QList<store::Server>> done);
    void forgetSignIns(QObject *context, std::function<void()> done);

private:
    struct Child {
        QString service;
        store::Server server;
        QProcess *process = nullptr;
    };

    void startFrom(qsizetype index, QObject *context, Callback<QList<store::Server>> done);
    void launch(Child &child, int port, QObject *context, Callback<> done);
    void forget(const store::Server &server, QObject *context, std::function<void()> done);

    desk::Desk &m_desk;
    WindowState &m_state;
    std::array<Child, 2> m_children;
};

} // namespace mcpdesk::ui

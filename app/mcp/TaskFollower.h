#pragma once

#include "app/mcp/Client.h"

#include <QSet>

namespace mcpdesk::mcp {

/// Polls a task to its end, in the design of either era. Destroyed before that, it asks the server to cancel it.
class TaskFollower : public QObject {
public:
    /// `created` is the reply to `origin` that named the task.
    TaskFollower(Client &client, const Reply &created, const Request &origin, QObject *parent, Callback<Reply> done);
    ~TaskFollower() override;

private:
    Request about(const char *method) const;
    void cancel();
    void poll();
    void takeState(const json::Value &task, const Reply &reply);
    void supplyInput(const json::Value &questions);
    void finish(Result<Reply> outcome);

    QPointer<Client> m_client;
    bool m_modern;
    json::Value m_taskId;
    std::function<void(const Progress &)> m_onProgress;
    QuestionHandler m_onQuestion;
    Callback<Reply> m_done;
    std::chrono::milliseconds m_interval{1000};
    QString m_lastMessage;
    QSet<QString> m_answered;
    int m_failedPolls = 0;
};

} // namespace mcpdesk::mcp

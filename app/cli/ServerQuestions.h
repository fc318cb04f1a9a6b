#pragma once

#include "app/mcp/InputRequest.h"

#include <QPointer>

namespace mcpdesk::cli {

/// Puts a server's questions to the person at the terminal, one at a time, and declines them where there is none.
class ServerQuestions : public QObject {
public:
    ServerQuestions(QString server, QObject *parent) : QObject(parent), m_server(std::move(server)) {}

    void take(mcp::InputRequest *request);

private:
    void askNext();
    void askField(mcp::InputRequest *request, qsizetype index, const json::Value &content);
    void askToOpen(mcp::InputRequest *request);
    void askForReply(mcp::InputRequest *request);

    QString m_server;
    QList<QPointer<mcp::InputRequest>> m_waiting;
    bool m_asking = false;
};

} // namespace mcpdesk::cli

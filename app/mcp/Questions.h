#pragma once

#include "app/mcp/InputRequest.h"
#include "app/mcp/Request.h"
#include "app/mcp/ServedTasks.h"

#include <QHash>
#include <QPointer>

namespace mcpdesk::mcp {

class Rpc;

/// The most questions that may wait for the user at once; further ones are refused.
constexpr qsizetype maxOpenQuestions = 32;

/// What a server asks of us, as a JSON-RPC request or inside a result. A question for a person goes to the given
/// handler, or without one to inputRequested().
class Questions : public QObject {
    Q_OBJECT

public:
    Questions(Rpc &rpc, QStringList roots, QObject *parent);

    /// Answers one `{method, params}`. Destroying `context` withdraws it.
    void answer(const json::Value &question, const QuestionHandler &handler, QObject *context,
                Callback<json::Value> done);
    /// Answers each member of `inputRequests` in turn, and gives the `inputResponses`.
    void answerAll(const json::Value &questions, const QuestionHandler &handler, QObject *context,
                   Callback<json::Value> done);
    /// Answers a JSON-RPC request with a JSON-RPC response.
    void serve(const json::Value &request, const QuestionHandler &handler);
    void withdraw(const json::Value &id);
    void withdrawAll();

signals:
    void inputRequested(mcpdesk::mcp::InputRequest *request);

private:
    void answerFrom(qsizetype index, const json::Value &questions, const json::Value &responses,
                    const QuestionHandler &handler, QObject *context, Callback<json::Value> done);
    json::Value rootList() const;

    Rpc &m_rpc;
    QStringList m_roots;
    ServedTasks m_tasks;
    QHash<QByteArray, QPointer<QObject>> m_served; ///< By the spelling of the id.
};

} // namespace mcpdesk::mcp

#include "app/mcp/TaskFollower.h"

#include "app/mcp/Questions.h"
#include "app/mcp/ResultKind.h"
#include "app/mcp/Rpc.h"

#include <QTimer>

namespace mcpdesk::mcp {
namespace {

constexpr int maxFailedPolls = 3;

} // namespace

TaskFollower::TaskFollower(Client &client, const Reply &created, const Request &origin, QObject *parent,
                           Callback<Reply> done)
    : QObject(parent),
      m_client(&client),
      m_modern(client.info().isModern()),
      m_onProgress(origin.onProgress),
      m_onQuestion(origin.onQuestion),
      m_done(std::move(done))
{
    const json::Value &task = m_modern ? created.result : created.result["task"];
    m_taskId = task["taskId"];
    emit client.logged({.text = Tr::tr("The server runs %1 as task %2.").arg(origin.method, m_taskId.toString())});
    takeState(task, created);
}

TaskFollower::~TaskFollower()
{
    if (m_done && m_client)
        cancel();
}

void TaskFollower::cancel()
{
    auto *sending = new QObject(m_client);
    m_client->m_rpc->stayOpenFor(sending);
    m_client->request(about("tasks/cancel"), sending, [sending](const Result<Reply> &) { sending->deleteLater(); });
}

Request TaskFollower::about(const char *method) const
{
    return {.method = method, .params = json::Value::object({{"taskId", m_taskId}}), .repeatable = true};
}

void TaskFollower::poll()
{
    QTimer::singleShot(m_interval, this, [this] {
        if (!m_client)
            return;
        m_client->request(about("tasks/get"), this, [this](const Result<Reply> &reply) {
            m_failedPolls = reply ? 0 : m_failedPolls + 1;
            if (reply)
                takeState(reply->result, *reply);
            else if (m_failedPolls < maxFailedPolls && reply.error().kind != Error::Kind::Cancelled)
                poll();
            else
                finish(reply);
        });
    });
}

void TaskFollower::takeState(const json::Value &task, const Reply &reply)
{
    if (!m_client)
        return;
    if (const auto interval = task[m_modern ? "pollIntervalMs" : "pollInterval"].toInteger())
        m_interval = std::chrono::milliseconds(std::clamp<qint64>(*interval, 20, 60'000));
    const QString message = task["statusMessage"].toString();
    if (m_onProgress && !message.isEmpty() && std::exchange(m_lastMessage, message) != message)
        deliver(this, m_onProgress, Progress{.message = message});

    if (!m_modern && !task["status"].is("working")) {
        // This waits for the end, and its stream carries the server's questions.
        Request request = about("tasks/result");
        request.acceptsErrors = true;
        request.onQuestion = m_onQuestion;
        if (task["status"].is("input_required"))
            request.timeout = std::chrono::milliseconds(0);
        m_client->request(request, this, [this](Result<Reply> last) { finish(std::move(last)); });
    } else if (task["status"].is("input_required")) {
        supplyInput(task["inputRequests"]);
    } else if (const std::optional<Result<Reply>> outcome = outcomeOfTask(task, reply)) {
        finish(*outcome);
    } else {
        poll();
    }
}

void TaskFollower::supplyInput(const json::Value &questions)
{
    json::Value fresh;
    for (const json::Member &question : questions.members()) {
        if (!m_answered.contains(question.name()))
            fresh.set(question.name(), question.value);
        m_answered += question.name();
    }
    if (!fresh.exists()) {
        poll();
        return;
    }
    m_client->m_questions->answerAll(fresh, m_onQuestion, this, [this](const Result<json::Value> &responses) {
        if (!responses) {
            // The task is still running, so it is left for the destructor to cancel.
            deliver(parent(), m_done, fail(responses.error()));
        } else if (m_client) {
            Request update = about("tasks/update");
            update.params.set("inputResponses", *responses);
            update.repeatable = false;
            m_client->request(update, this, [this](const Result<Reply> &reply) {
                if (reply)
                    poll();
                else
                    finish(reply);
            });
        }
    });
}

void TaskFollower::finish(Result<Reply> outcome)
{
    deliver(parent(), std::exchange(m_done, {}), std::move(outcome));
}

} // namespace mcpdesk::mcp

#include "app/mcp/Operation.h"

#include "app/base/Log.h"
#include "app/mcp/Questions.h"
#include "app/mcp/ResultKind.h"
#include "app/mcp/Rpc.h"
#include "app/mcp/SessionLoss.h"
#include "app/mcp/TaskFollower.h"

namespace mcpdesk::mcp {

Operation::Operation(Client &client, Request request, QObject *context, Callback<Reply> done)
    : QObject(context), m_client(&client), m_request(std::move(request)), m_done(std::move(done))
{
    // With no request on the wire, such as while the user answers a question, nothing else would end the wait.
    connect(
        &client, &QObject::destroyed, this,
        [this] {
            Error closed = connectionClosed();
            closed.mayHaveRun = true;
            finish(fail(closed));
        },
        Qt::QueuedConnection);
    connect(client.m_rpc, &Rpc::waitForUserChanged, this, &Operation::runClock, Qt::QueuedConnection);
    limitTime(timeoutsInTimeLimit * m_request.timeout.value_or(client.m_server.timeout.value_or(defaultTimeout)));
    if (client.m_renewal.isEmpty())
        send();
    else
        client.m_renewal.join(this, [this](const Result<> &) { send(); });
}

void Operation::send()
{
    if (!m_client || !m_done)
        return;
    Rpc &rpc = *m_client->m_rpc;
    m_session = m_client->m_session;
    Request request = m_client->framed(m_request);
    request.onInFlight = [this](bool inFlight) { report(inFlight); };
    rpc.request(std::move(request), this, [this](const Result<Reply> &reply) {
        if (!reply)
            takeFailure(reply.error());
        else if (reply->error.exists())
            takeRefusal(*reply);
        else
            takeResult(*reply);
    });
}

void Operation::report(bool inFlight)
{
    m_inFlight = inFlight;
    runClock();
    if (m_request.onInFlight)
        m_request.onInFlight(inFlight || m_begun);
}

void Operation::limitTime(std::chrono::milliseconds usual)
{
    constexpr std::chrono::milliseconds never{0};
    if (m_request.timeout != never)
        m_clock.setLimit(m_client->m_server.timeLimit.value_or(m_client->m_server.timeout == never ? never : usual));
}

void Operation::runClock()
{
    m_clock.setRunning(m_done && m_client && m_inFlight && !m_client->m_rpc->waitsForUser());
}

void Operation::expire()
{
    // At once, so that the server hears of it before the caller can close the session.
    delete m_task;
    finish(fail(timeLimitReached(m_request.step, m_clock.limit())));
}

void Operation::takeFailure(const Error &error)
{
    if (!m_client || !isLostSession(error) || std::exchange(m_sentAgain, true)) {
        finish(fail(error));
        return;
    }
    report(false);
    qCDebug(mcpLog) << "renewing the session, to send" << m_request.method << "again";
    m_client->renewSession(m_session, this, [this](const Result<> &renewed) {
        if (renewed)
            send();
        else
            finish(fail(renewed.error()));
    });
}

void Operation::takeRefusal(const Reply &reply)
{
    const json::Value &data = reply.error["data"];
    if (m_client && reply.errorCode() == UnsupportedVersion && m_client->info().isModern() &&
        data["supported"].toStringList().contains(modernVersion) && !std::exchange(m_sentAgain, true)) {
        send();
        return;
    }
    if (!m_client || reply.errorCode() != UrlElicitationRequired) {
        finish(reply);
        return;
    }
    // The user may agree to open the page and not yet have finished there, so only they run it again.
    report(false);
    json::Value questions;
    for (const json::Value &elicitation : data["elicitations"].items()) {
        questions.set(QString::number(questions.size()),
                      json::Value::object({{"method", "elicitation/create"}, {"params", elicitation}}));
    }
    m_client->m_questions->answerAll(questions, m_request.onQuestion, this,
                                     [this, reply](const Result<json::Value> &) { finish(reply); });
}

void Operation::takeResult(const Reply &reply)
{
    const Result<ResultKind> kind = kindOfResult(m_request, reply, m_client && m_client->info().isModern());
    if (!kind) {
        finish(fail(kind.error()));
    } else if (m_client && *kind == ResultKind::Task) {
        m_begun = true;
        limitTime(std::max<std::chrono::milliseconds>(m_clock.limit(), taskTimeLimit));
        m_task = new TaskFollower(*m_client, reply, m_request, this,
                                  [this](Result<Reply> last) { finish(std::move(last)); });
    } else if (*kind == ResultKind::InputRequired) {
        supplyInput(reply);
    } else {
        finish(reply);
    }
}

void Operation::supplyInput(const Reply &reply)
{
    m_begun = true;
    if (++m_rounds > maxInputRounds) {
        finish(fail(unusableResult(reply, m_request.step,
                                   Tr::tr("The server asked for more input over %n times.", nullptr, maxInputRounds))));
        return;
    }
    m_client->m_questions->answerAll(reply.result["inputRequests"], m_request.onQuestion, this,
                                     [this, reply](const Result<json::Value> &all) {
                                         if (!all) {
                                             finish(fail(all.error()));
                                             return;
                                         }
                                         m_request.params.set("inputResponses", all->size() > 0 ? *all : json::Value());
                                         m_request.params.set("requestState", reply.result["requestState"]);
                                         send();
                                     });
}

void Operation::finish(Result<Reply> outcome)
{
    if (!m_done)
        return;
    if (outcome && !m_request.acceptsErrors) {
        const bool unknownMethod = outcome->errorCode() == MethodNotFound;
        outcome = outcome->successful(m_request.step);
        if (unknownMethod)
            outcome.error().advice = Tr::tr("The server does not offer %1.").arg(m_request.method);
    }
    if (outcome) {
        outcome->answeredInput = m_rounds > 0;
        outcome->workBegan = m_begun;
    } else {
        outcome.error().mayHaveRun = outcome.error().mayHaveRun || m_begun;
    }
    deleteLater();
    deliver(parent(), std::exchange(m_done, {}), std::move(outcome));
}

} // namespace mcpdesk::mcp

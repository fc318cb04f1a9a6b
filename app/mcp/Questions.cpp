#include "app/mcp/Questions.h"

#include "app/base/Async.h"
#include "app/mcp/Rpc.h"

#include <QFileInfo>

namespace mcpdesk::mcp {
namespace {

std::optional<InputRequest::Kind> kindOfQuestion(const json::Value &question)
{
    if (question["method"].is("sampling/createMessage"))
        return InputRequest::Kind::Sampling;
    if (question["method"].is("elicitation/create"))
        return question["params"]["mode"].is("url") ? InputRequest::Kind::Url : InputRequest::Kind::Form;
    return std::nullopt;
}

} // namespace

Questions::Questions(Rpc &rpc, QStringList roots, QObject *parent)
    : QObject(parent), m_rpc(rpc), m_roots(std::move(roots))
{
}

json::Value Questions::rootList() const
{
    json::Value roots = json::Value::array();
    for (const QString &root : m_roots) {
        const QFileInfo folder(root);
        roots.append(
            json::Value::object({{"uri", QUrl::fromLocalFile(folder.absoluteFilePath()).toString(QUrl::FullyEncoded)},
                                 {"name", folder.fileName()}}));
    }
    return json::Value::object({{"roots", roots}});
}

void Questions::answer(const json::Value &question, const QuestionHandler &handler, QObject *context,
                       Callback<json::Value> done)
{
    const json::Value &method = question["method"];
    if (method.is("ping") || method.is("roots/list")) {
        deliver(context, std::move(done), method.is("ping") ? json::Value::object() : rootList());
        return;
    }
    const auto kind = kindOfQuestion(question);
    if (!kind) {
        deliver(
            context, std::move(done),
            fail(Error::Kind::Protocol, Step::Call,
                 Tr::tr("The server asked for %1, which this client does not offer.").arg(json::plainText(method))));
        return;
    }
    const auto respond = [context, done = std::move(done)](const json::Value &result) {
        if (result.exists())
            deliver(context, done, result);
        else
            deliver(context, done, fail(Error::Kind::Cancelled, Step::Call, Tr::tr("The user declined to answer.")));
    };
    auto *request = new InputRequest(*kind, question["params"], respond, context);
    m_rpc.waitFor(request);
    if (handler)
        handler(request);
    else
        emit inputRequested(request);
}

void Questions::answerAll(const json::Value &questions, const QuestionHandler &handler, QObject *context,
                          Callback<json::Value> done)
{
    answerFrom(0, questions, json::Value::object(), handler, context, std::move(done));
}

void Questions::answerFrom(qsizetype index, const json::Value &questions, const json::Value &responses,
                           const QuestionHandler &handler, QObject *context, Callback<json::Value> done)
{
    if (index == std::ssize(questions.members())) {
        deliver(context, std::move(done), responses);
        return;
    }
    const json::Member &question = questions.members()[index];
    answer(question.value, handler, context,
           [=, self = QPointer(this), key = question.name()](const Result<json::Value> &response) {
               if (!response || !self) {
                   done(response);
                   return;
               }
               json::Value all = responses;
               all.set(key, *response);
               self->answerFrom(index + 1, questions, all, handler, context, done);
           });
}

void Questions::serve(const json::Value &request, const QuestionHandler &handler)
{
    const json::Value &id = request["id"];
    const auto refuse = [this, id](qint64 code, const char *message) {
        m_rpc.post(rpcMessage({{"id", id}, {"error", json::Value::object({{"code", code}, {"message", message}})}}));
    };
    withdraw(id);
    if (kindOfQuestion(request) && m_served.size() >= maxOpenQuestions) {
        refuse(UserRefused, "Too many requests are waiting for the user.");
        return;
    }
    auto *context = new QObject(this);
    m_served.insert(json::print(id), context);
    const auto respond = [this, id, refuse](const Result<json::Value> &result) {
        withdraw(id);
        if (result)
            m_rpc.post(rpcMessage({{"id", id}, {"result", *result}}));
        else if (result.error().kind == Error::Kind::Cancelled)
            refuse(UserRefused, "The user declined the request.");
        else if (result.error().kind == Error::Kind::Usage)
            refuse(InvalidParams, "There is no such task.");
        else
            refuse(MethodNotFound, "This client does not offer that method.");
    };
    const json::Value &method = request["method"];
    if (method.is("tasks/get") || method.is("tasks/result") || method.is("tasks/cancel"))
        m_tasks.answer(request, context, respond);
    else if (kindOfQuestion(request) && request["params"]["task"].isObject())
        respond(m_tasks.start(
            [&](QObject *task, const Callback<json::Value> &done) { answer(request, handler, task, done); }));
    else
        answer(request, handler, context, respond);
}

void Questions::withdraw(const json::Value &id)
{
    if (QObject *context = m_served.take(json::print(id)))
        context->deleteLater();
}

void Questions::withdrawAll()
{
    m_tasks.clear();
    for (QObject *context : std::exchange(m_served, {}))
        context->deleteLater();
}

} // namespace mcpdesk::mcp

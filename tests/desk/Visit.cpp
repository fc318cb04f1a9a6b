#include "tests/desk/Visit.h"

#include "tests/harness/Paths.h"

namespace mcpdesk::test {
namespace {

template <class T> T required(const Result<T> &result)
{
    if (!result)
        qFatal("%s", qPrintable(result.error().toString()));
    return *result;
}

} // namespace

Visit::Visit(const store::Server &server, const desk::SessionOptions &options)
    : desk(store::Profile(home.path()), desk::Desk::Secrets::Memory), session(desk, server, options)
{
}

Result<> Visit::open()
{
    return await([this](QObject *context, const Callback<> &done) { session.open(context, done); });
}

void Visit::close()
{
    await([this](QObject *context, const Callback<> &done) { session.close(context, [done] { done({}); }); });
}

mcp::Listing Visit::list(mcp::ListKind kind)
{
    return required(await<mcp::Listing>([&](QObject *context, auto done) { session.list(kind, context, done); }));
}

desk::CallRequest Visit::request(const QString &tool, const QByteArray &arguments)
{
    return {.tool = required(await<mcp::Tool>([&](QObject *context, auto done) { session.tool(tool, context, done); })),
            .arguments = parsed(arguments)};
}

desk::CallReport Visit::run(const desk::CallRequest &request, const std::function<void(desk::Call &)> &onProgress)
{
    return required(await<desk::CallReport>([&](QObject *context, const Callback<desk::CallReport> &done) {
        auto *call = new desk::Call(session, request, context);
        QObject::connect(call, &desk::Call::finished, context, done);
        if (onProgress)
            QObject::connect(call, &desk::Call::progressed, context, [&onProgress, call] { onProgress(*call); });
    }));
}

desk::CallReport Visit::call(const QString &tool, const QByteArray &arguments)
{
    return run(request(tool, arguments));
}

Result<mcp::Reply> Visit::read(const QString &uri)
{
    return await<mcp::Reply>([&](QObject *context, auto done) { session.readResource(uri, context, done); });
}

QList<store::HistoryEntry> Visit::history()
{
    return required(await<QList<store::HistoryEntry>>(
        [this](QObject *context, auto done) { desk.history().search({.withResults = true}, context, done); }));
}

void Visit::answerEverything()
{
    session.setQuestionHandler(&session, [](mcp::InputRequest *question) {
        json::Value content = question->defaults();
        content.set("name", "Ada");
        if (question->kind() == mcp::InputRequest::Kind::Sampling)
            question->answerSampling("Roses");
        else
            question->accept(question->kind() == mcp::InputRequest::Kind::Form ? content : json::Value());
    });
}

QString Visit::logText() const
{
    QStringList lines;
    for (const mcp::LogEntry &entry : session.log())
        lines += entry.text;
    return lines.join(u'\n');
}

store::Server nodeServer(const QString &script, const QStringList &arguments)
{
    return {.command = QStringList{npmProgramPath("node"), sourcePath(script)} + arguments};
}

} // namespace mcpdesk::test

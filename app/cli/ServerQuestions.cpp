#include "app/cli/ServerQuestions.h"

#include "app/base/Async.h"
#include "app/cli/Content.h"
#include "app/cli/Output.h"
#include "app/cli/Questions.h"
#include "app/net/Address.h"
#include "app/net/Browser.h"
#include "app/schema/Arguments.h"
#include "app/schema/Table.h"

namespace mcpdesk::cli {
namespace {

/// `content` with the answer to one field; an empty answer leaves the field as it is.
Result<json::Value> withAnswer(const schema::Schema &form, const json::Value &content, const QString &key,
                               const QString &answer)
{
    const QStringList fields = answer.isEmpty() ? QStringList() : QStringList(json::toString({key}) + u'=' + answer);
    return schema::buildArguments(form, content, fields).and_then([&](const schema::Arguments &built) {
        schema::Report report = form.validate(built.value);
        std::erase_if(report.problems, [&](const schema::Problem &problem) {
            return problem.path.isEmpty() || problem.path.first() != json::PathStep(key);
        });
        return report.toResult().map([&] { return built.value; });
    });
}

QString fieldHint(const schema::Schema &form, const QString &key)
{
    for (const schema::Row &row : schema::table(form)) {
        if (row.path != json::toString({key}))
            continue;
        QStringList parts{row.type, row.required ? Tr::tr("required") : Tr::tr("optional"), row.constraints};
        parts.removeAll(QString());
        return QString("%1 (%2)").arg(row.description, parts.join("; ")).trimmed();
    }
    return {};
}

} // namespace

void ServerQuestions::take(mcp::InputRequest *request)
{
    if (!canAsk()) {
        printWarning(
            request->kind() == mcp::InputRequest::Kind::Sampling
                ? Tr::tr("%1 asked for a model's reply. Declined, since there is no terminal to ask at.").arg(m_server)
                : Tr::tr("%1 asked: \"%2\" Declined, since there is no terminal to ask at.")
                      .arg(m_server, request->message()));
        request->decline();
        return;
    }
    m_waiting.append(request);
    if (!m_asking)
        askNext();
}

void ServerQuestions::askNext()
{
    m_waiting.removeAll(nullptr);
    m_asking = !m_waiting.isEmpty();
    if (!m_asking)
        return;
    mcp::InputRequest *request = m_waiting.takeFirst();
    connect(request, &QObject::destroyed, this, [this] { later(this, [this] { askNext(); }); });
    if (request->kind() == mcp::InputRequest::Kind::Sampling)
        return askForReply(request);
    printNote({Tr::tr("%1 asks:").arg(m_server), Style::Accent});
    printNote(request->message());
    if (request->kind() == mcp::InputRequest::Kind::Url)
        return askToOpen(request);
    printNote({Tr::tr("Enter skips a field or keeps its default; Ctrl+D dismisses the form."), Style::Dim});
    askField(request, 0, request->defaults());
}

void ServerQuestions::askField(mcp::InputRequest *request, qsizetype index, const json::Value &content)
{
    const std::span<const json::Member> fields = request->schema()["properties"].members();
    if (index == std::ssize(fields)) {
        const json::Value answer = content.exists() ? content : json::Value::object();
        printNote(QString::fromUtf8(json::print(answer, json::Layout::Indented)));
        askYesOrNo(Tr::tr("Send this to %1?").arg(m_server), request, [request, answer](bool yes) {
            if (yes)
                request->accept(answer);
            else
                request->decline();
        });
        return;
    }
    const schema::Schema form(request->schema());
    const QString key = fields[index].name();
    const json::Value &title = fields[index].value["title"];
    const QString preset = content[key].exists() ? " [" + json::plainText(content[key]) + u']' : QString();
    printNote({fieldHint(form, key), Style::Dim});
    ask((title.isString() ? title.toString() : key) + preset + u':', request,
        [=, this](const std::optional<QString> &line) {
            if (!line)
                return request->dismiss();
            const Result<json::Value> next = withAnswer(form, content, key, *line);
            if (!next)
                printNote({next.error().cause, Style::Bad});
            askField(request, next ? index + 1 : index, next.value_or(content));
        });
}

void ServerQuestions::askToOpen(mcp::InputRequest *request)
{
    const QUrl url = request->url();
    printNote(request->params()["url"].toString());
    if (!net::isWebUrl(url)) {
        printWarning(Tr::tr("Declined, since that is not an http or https address."));
        return request->decline();
    }
    const QString host = url.host(QUrl::FullyEncoded);
    if (host.contains(u"xn--"))
        printWarning(Tr::tr("The host has letters outside ASCII, and may imitate another."));
    askYesOrNo(Tr::tr("Open this page on %1?").arg(host), request, [request, url](bool yes) {
        if (!yes)
            return request->decline();
        if (const Result<> opened = net::openInBrowser(url); !opened)
            printWarning(Tr::tr("%1 Open the address yourself.").arg(opened.error().cause));
        ask(Tr::tr("Press Enter when you have finished there."), request,
            [request](const std::optional<QString> &line) {
                if (line)
                    request->accept();
                else
                    request->dismiss();
            });
    });
}

void ServerQuestions::askForReply(mcp::InputRequest *request)
{
    printNote({Tr::tr("%1 asks for a model's reply to:").arg(m_server), Style::Accent});
    if (const json::Value &system = request->params()["systemPrompt"]; system.isString())
        printNote("system: " + system.toString());
    for (const json::Value &message : request->params()["messages"].items())
        printNote(message["role"].toString() + ": " + contentText(message["content"]));
    ask(Tr::tr("Your reply, or Enter to decline:"), request, [request](const std::optional<QString> &line) {
        if (line.value_or(QString()).isEmpty())
            request->decline();
        else
            request->answerSampling(*line);
    });
}

} // namespace mcpdesk::cli

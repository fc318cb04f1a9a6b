#include "app/services/calls/Guidance.h"

#include "app/net/Address.h"
#include "app/services/Verdict.h"
#include "app/services/calls/ErrorCodes.h"
#include "app/services/calls/ReadBack.h"

#include <QRegularExpression>
#include <cmath>

namespace mcpdesk::services {
namespace {

using Level = Guidance::Level;

constexpr qsizetype longestSaying = 500;

QString sentences(QStringList parts)
{
    parts.removeAll(QString());
    return parts.join(u' ');
}

/// The server's own words on a failure.
QString saidIn(const json::Value &result)
{
    const json::Value &content = result["structuredContent"];
    for (const json::Value &text : {content["error"]["message"], content["message"], result["content"].at(0)["text"]}) {
        const QString said = text.toString().left(longestSaying).trimmed();
        if (!said.isEmpty() && !said.startsWith(u'{'))
            return said.back().isLetterOrNumber() ? said + u'.' : said;
    }
    return {};
}

/// A dotted path, in which a number is an index only where the arguments hold an array.
json::Path fieldAt(const json::Value &dotted, const json::Value &arguments)
{
    QStringList steps = dotted.toString().split(u'.', Qt::SkipEmptyParts);
    for (const json::Value &step : dotted.items())
        steps += json::plainText(step);
    json::Path path;
    for (const QString &step : steps.mid(0, json::maxDepth)) {
        bool isIndex = false;
        const qsizetype index = step.toUInt(&isIndex);
        path += isIndex && json::find(arguments, path).isArray() ? json::PathStep(index) : json::PathStep(step);
    }
    return path;
}

std::vector<schema::Problem> fieldProblems(const json::Value &issues, const json::Value &arguments)
{
    std::vector<schema::Problem> problems;
    for (const json::Value &issue : issues.items()) {
        if (issue["message"].isString() && std::ssize(problems) < maxFieldProblems)
            problems.push_back(
                {fieldAt(issue["path"], arguments), "server", issue["message"].toString().left(longestSaying)});
    }
    return problems;
}

/// No contract names a field for the scope that is lacking, so any that the failure mentions is taken.
QStringList scopesNamedIn(const json::Value &result, const QStringList &held)
{
    static const QRegularExpression scope("\\b[a-z][a-z_-]{0,40}:(read|write)\\b");
    const QString text = QString::fromUtf8(json::print(result).left(8192)).replace("\\n", " ");
    QStringList named;
    for (const QRegularExpressionMatch &match : scope.globalMatch(text)) {
        if (!held.contains(match.captured()) && !named.contains(match.captured()))
            named += match.captured();
    }
    return named;
}

bool lacksPaperclipWrite(const CallFacts &call)
{
    return isPaperclipTool(call.tool) && call.tool.isWrite() && call.scopes.contains("paperclip:read") &&
           !call.scopes.contains("paperclip:write") && !call.scopes.contains("paperclip:configure");
}

Guidance readOnlyConnection()
{
    return {.level = Level::Warning,
            .title = Tr::tr("This connection is read-only"),
            .text = Tr::tr("Writing takes a new consent with write access ticked. A viewer cannot be given it."),
            .moreScopes = QStringList{"paperclip:write"}};
}

Guidance codedFailure(const CallFacts &call, const json::Value &result)
{
    const json::Value &error = result["structuredContent"]["error"];
    const QString code = error["code"].toString().left(80);
    const std::optional<CodeMeaning> meaning = meaningOfCode(call.service, code);
    Guidance guidance{.level = Level::Failure,
                      .title = meaning ? QString("%1 (%2)").arg(meaning->title, code) : code,
                      .text = meaning ? meaning->advice : saidIn(result),
                      .requestRef = error["requestRef"].toString().left(200),
                      .problems = fieldProblems(error["details"], call.arguments)};
    if (const QUrl url(error["actionUrl"].toString(), QUrl::StrictMode); net::isWebUrl(url))
        guidance.actionUrl = url;
    if (const double wait = error["retryAfterSeconds"].toDouble().value_or(0); wait > 0)
        guidance.retryAfter = std::chrono::seconds(qint64(std::ceil(std::min(wait, double(longestRetryWait.count())))));
    if (code == u"INSUFFICIENT_SCOPE")
        guidance.moreScopes = scopesNamedIn(result, call.scopes);
    if (call.tool.isWrite() && (code == u"INVALID_TOOL_OUTPUT" || code == u"INTERNAL_ERROR")) {
        guidance.text += u' ' + Tr::tr("The change may have been made all the same: look before you run it again.");
        guidance.readFirst = readBack(call);
    }
    return guidance;
}

Guidance failure(const CallFacts &call, const json::Value &result)
{
    const json::Value &content = result["structuredContent"];
    if (content["error"]["code"].isString())
        return codedFailure(call, result);
    if (content["outcome"].is("rejected")) {
        return {.level = Level::Failure,
                .title = Tr::tr("The server rejected this write"),
                .text = sentences({saidIn(result), Tr::tr("Nothing was changed. Check the current state, then send "
                                                          "a revised write; it gets a new request id.")}),
                .problems = fieldProblems(content["issues"], call.arguments),
                .readFirst = content["issues"].exists() ? std::nullopt : readBack(call)};
    }
    return lacksPaperclipWrite(call) ? readOnlyConnection() : Guidance{};
}

Guidance unknownOutcome(const CallFacts &call, const json::Value &result)
{
    Guidance guidance{.level = Level::Warning,
                      .title = Tr::tr("Read the current state first"),
                      .requestRef = result["structuredContent"]["error"]["requestRef"].toString().left(200),
                      .readFirst = readBack(call)};
    const bool keyed = std::ranges::any_of(generatedIdFields(call.tool),
                                           [&](const QString &field) { return call.arguments[field].exists(); });
    if (!guidance.readFirst && guidance.requestRef.isEmpty() && !keyed)
        return {};
    guidance.text = keyed ? Tr::tr("A retry keeps the same id, so it cannot make the change twice. A new run can.")
                          : Tr::tr("If the change is already there, sending it again may make it twice.");
    return guidance;
}

/// The parts of a result that each say whether they were saved, at its top or under `saved`.
Guidance partialSave(const CallFacts &call, const json::Value &content)
{
    const bool afterAnswer = content["saved"].isObject();
    QStringList saved;
    QStringList unsaved;
    for (const json::Member &part : (afterAnswer ? content["saved"] : content).members()) {
        const QString code = part.value["code"].toString().left(80);
        if (part.value["saved"].isTrue()) {
            saved += Tr::tr("Saved: %1.").arg(part.name());
        } else if (part.value["saved"].isFalse() && !code.isEmpty()) {
            const CodeMeaning meaning = meaningOfCode(call.service, code).value_or(CodeMeaning{});
            unsaved += sentences({Tr::tr("Not saved: %1 (%2).").arg(part.name(), code),
                                  meaning.title.isEmpty() ? QString() : meaning.title + u'.', meaning.advice});
        }
    }
    if (unsaved.isEmpty())
        return {};
    const bool answered = call.service == Service::Deputise && call.tool.name() == u"answer_escalation";
    if (answered)
        saved.prepend(Tr::tr("The answer was sent; do not send it again. save_escalation_answer keeps the rest."));
    return {.level = Level::Warning,
            .title = saved.isEmpty() ? Tr::tr("Nothing was saved") : Tr::tr("Only partly saved"),
            .text = (saved + unsaved).join(u'\n')};
}

Guidance success(const CallFacts &call, const json::Value &content)
{
    if (call.tool.name() == u"paperclip_create_task") {
        return {.level = Level::Note,
                .title = Tr::tr("The task is queued"),
                .text = Tr::tr("This does not show that the agent has run. Its work may spend the organization's "
                               "budget.")};
    }
    if (content["alreadyCreated"].isTrue()) {
        return {.level = Level::Note,
                .title = Tr::tr("Already created"),
                .text = Tr::tr("An earlier call with this key made it; nothing new was created.")};
    }
    if (content["cursorIgnored"].isTrue()) {
        return {.level = Level::Warning,
                .title = Tr::tr("The cursor was ignored"),
                .text = Tr::tr("The server did not know it, and sent the newest page instead.")};
    }
    return call.tool.isWrite() ? partialSave(call, content) : Guidance{};
}

QString deputiseNote(const QString &tool)
{
    if (tool == u"chat_thread")
        return Tr::tr("Reading a thread marks its replies as viewed; chat_status does not.");
    if (tool == u"chat_status" || tool == u"list_escalated_questions")
        return Tr::tr("This read may expire overdue questions and notify people.");
    if (tool == u"start_chat" || tool == u"send_message")
        return Tr::tr("Each run sends a message and uses one of the day's turns.");
    if (tool == u"add_memory" || tool == u"update_memory" || tool == u"respond_to_memory_suggestion")
        return Tr::tr("The assistant's owner can read every note. Keep passwords, codes and financial details out.");
    return {};
}

} // namespace

Guidance guidanceBefore(const CallFacts &call)
{
    if (lacksPaperclipWrite(call))
        return readOnlyConnection();
    if (const QString consequence = lastingConsequence(call); !consequence.isEmpty())
        return {.level = Level::Warning, .text = consequence};
    QString note;
    if (call.tool.name() == u"paperclip_create_task" || call.tool.name() == u"paperclip_add_comment")
        note = Tr::tr("This may set an agent to work, and spend the organization's budget.");
    else if (call.service == Service::Deputise)
        note = deputiseNote(call.tool.name());
    return {.level = note.isEmpty() ? Level::None : Level::Note, .text = note};
}

Guidance guidanceAfter(const CallFacts &call, const json::Value &result, bool unknown)
{
    if (unknown)
        return unknownOutcome(call, result);
    if (!result.exists())
        return {};
    return result["isError"].isTrue() ? failure(call, result) : success(call, result["structuredContent"]);
}

QString lastingConsequence(const CallFacts &call)
{
    if (call.service == Service::Deputise && call.tool.name() == u"report_message")
        return Tr::tr("A report locks this chat for good: it can still be read, but takes no more messages, ratings "
                      "or reports.");
    return {};
}

QString describeWait(std::chrono::seconds wait)
{
    const qint64 seconds = wait.count();
    if (seconds < 100)
        return Tr::tr("%1 s").arg(seconds);
    if (seconds < 3600)
        return Tr::tr("%1 min %2 s").arg(seconds / 60).arg(seconds % 60);
    return Tr::tr("%1 h %2 min").arg(seconds / 3600).arg(seconds % 3600 / 60);
}

} // namespace mcpdesk::services

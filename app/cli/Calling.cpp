#include "app/cli/Calling.h"

#include "app/cli/Content.h"
#include "app/cli/Questions.h"
#include "app/cli/vendors/Advising.h"
#include "app/schema/Arguments.h"

#include <QFileInfo>

namespace mcpdesk::cli {
namespace {

void showArguments(Command &command, const desk::CallRequest &request)
{
    if (request.validates) {
        const schema::Report report = schema::Schema(request.tool.inputSchema()).validate(request.arguments);
        warnAboutInput(report);
        if (const Result<> valid = report.toResult(); !valid)
            return command.failWith(valid.error());
    }
    printJson(request.arguments);
    command.finish();
}

void showReport(Command &command, desk::Session &session, const desk::CallRequest &request,
                const desk::CallReport &report, const QString &outputFile)
{
    Exit exit = exitFor(report);
    warnAboutInput(report.input);
    const json::Value &result = report.reply.result;
    if (result.exists())
        command.wantsJson() ? printJson(result) : printToolResult(result);
    for (const QString &mismatch : report.outputMismatches)
        printWarning(Tr::tr("The result departs from the tool's output schema. %1").arg(mismatch));
    if (report.error)
        command.report(*report.error);
    else if (exit == Exit::Failed)
        printNote({Tr::tr("The tool reported an error."), Style::Bad});
    printGuidance(session, request, report);
    if (!report.input.isValid())
        printNote({Tr::tr("  --no-validate sends it anyway."), Style::Dim});
    if (exit == Exit::Unknown) {
        printNote({Tr::tr("The outcome of this write is unknown. Once you have looked, run one of:"), Style::Warning});
        printNote(Tr::tr("  mcpdesk-cli history settle %1   if nothing is left to do\n"
                         "  mcpdesk-cli history retry %1    to send the very same call again, which %2")
                      .arg(QString::number(report.historyId),
                           request.isSafeToRetry() ? Tr::tr("its id makes safe") : Tr::tr("may do it twice")));
    }
    if (exit == Exit::Done && !outputFile.isEmpty()) {
        if (const Result<> saved = saveContent(result, outputFile); !saved) {
            command.report(saved.error());
            printNote(
                {Tr::tr("The call itself succeeded, and its result is above; do not repeat a write."), Style::Warning});
            exit = exitFor(saved.error());
        }
    }
    command.finish(exit);
}

} // namespace

void CallOptions::declare(Options &options)
{
    options.arguments("FIELD", fields, Tr::tr("path=text or path:=json, with paths like topics[0].name"));
    options.flag("--dry-run", dryRun, Tr::tr("Print the arguments, and call nothing"));
    options.flag("-y,--yes", yes, Tr::tr("Agree in advance to a call that would ask first"));
    options.flag("--no-validate", skipsValidation, Tr::tr("Send arguments that the tool's schema refuses"));
    options.option("-o,--output", "FILE", outputFile, Tr::tr("Also save the result's image, audio, file or text"));
}

Result<> applyFields(desk::CallRequest &request, const QStringList &fields)
{
    const schema::Schema schema(request.tool.inputSchema());
    return schema::buildArguments(schema, request.arguments, fields).map([&](const schema::Arguments &built) {
        for (const schema::Problem &problem : built.warnings)
            printWarning(problem.toString());
        request.generatedPaths.removeIf([&](const json::Path &path) {
            return json::find(request.arguments, path) != json::find(built.value, path);
        });
        // What a person gives for a field is meant as it is, even if it reads like a mask.
        for (QStringView field : fields) {
            const json::Path path = json::takePath(field).value_or(json::Path());
            if (!json::find(built.value, path).isNull())
                request.neededSecrets.removeAll(path);
        }
        request.arguments = built.value;
    });
}

void runCall(Command &command, desk::Session &session, desk::CallRequest request, const CallOptions &options)
{
    request.validates = request.validates && !options.skipsValidation;
    if (options.dryRun)
        return showArguments(command, request);
    if (const QFileInfo output(options.outputFile);
        !options.outputFile.isEmpty() && !QFileInfo(output.exists() ? output.filePath() : output.path()).isWritable()) {
        return command.failWith(wrongUsage(Tr::tr("%1 cannot be written, so nothing was sent.").arg(options.outputFile),
                                           Tr::tr("Check that its folder exists, and its permissions.")));
    }
    request.confirm = confirmation(options.yes, &command);
    auto *call = new desk::Call(session, std::move(request), &command);
    const auto interrupted = std::make_shared<bool>(false);
    command.onInterrupt([call, interrupted] {
        *interrupted = true;
        call->cancel();
    });
    QObject::connect(call, &desk::Call::progressed, &command, showProgress);
    QObject::connect(
        call, &desk::Call::finished, &command,
        [&command, &session, call, interrupted, outputFile = options.outputFile](const desk::CallReport &report) {
            if (*interrupted && report.outcome != store::Outcome::Unknown)
                command.finish(Exit::Interrupted);
            else
                showReport(command, session, call->request(), report, outputFile);
        });
}

Exit exitFor(const desk::CallReport &report)
{
    if (report.outcome == store::Outcome::Unknown)
        return Exit::Unknown;
    if (report.outcome == store::Outcome::Ok)
        return Exit::Done;
    return report.error && !report.reply.result.exists() ? exitFor(*report.error) : Exit::Failed;
}

void warnAboutInput(const schema::Report &report)
{
    for (const schema::Problem &problem : report.warnings)
        printWarning(problem.toString());
    for (const schema::Problem &problem : report.unchecked)
        printWarning(problem.toString());
}

void showProgress(const mcp::Progress &progress)
{
    constexpr int digits = 12;
    QString amount = progress.done ? QString::number(*progress.done, 'g', digits) : QString();
    if (progress.done && progress.total)
        amount += u'/' + QString::number(*progress.total, 'g', digits);
    printProgress(Tr::tr("Progress: %1").arg((amount + u' ' + progress.message).trimmed()));
}

} // namespace mcpdesk::cli

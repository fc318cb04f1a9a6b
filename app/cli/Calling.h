#pragma once

#include "app/cli/Command.h"
#include "app/desk/Call.h"

namespace mcpdesk::cli {

/// What every command that runs a tool takes.
struct CallOptions {
    QStringList fields;
    QString outputFile;
    bool dryRun = false;
    bool yes = false;
    bool skipsValidation = false;

    void declare(Options &options);
};

/// Sets `fields` in the request's arguments. An id that the user sets no longer counts as generated.
Result<> applyFields(desk::CallRequest &request, const QStringList &fields);
/// Runs the call, or prints its arguments for --dry-run; then shows how it ended, and finishes the command.
void runCall(Command &command, desk::Session &session, desk::CallRequest request, const CallOptions &options);
Exit exitFor(const desk::CallReport &report);
/// Prints unmet formats, and rules that could not be checked.
void warnAboutInput(const schema::Report &report);
void showProgress(const mcp::Progress &progress);

} // namespace mcpdesk::cli

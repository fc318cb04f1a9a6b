#pragma once

#include "app/cli/Commands.h"

namespace mcpdesk::cli {

/// The commands of `group`, such as "servers"; all of them if that is empty.
void printOverview(const QString &group = {});
void printHelp(const CommandInfo &info);
/// "mcpdesk-cli tools SERVER [TOOL] [OPTIONS]"
QString usageLine(const CommandInfo &info, const Options &options);
/// Every command with its options, from which manual pages and completions can be made.
json::Value helpAsJson();

} // namespace mcpdesk::cli

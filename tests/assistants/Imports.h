#pragma once

#include "app/assistants/import/Import.h"
#include "tests/diagnose/Office.h"

namespace mcpdesk::test {

inline QString settingsOf(const QList<store::Setting> &settings)
{
    QStringList pairs;
    for (const store::Setting &setting : settings)
        pairs += setting.name + '=' + setting.value;
    return pairs.join(' ');
}

/// A line for each server with its name, words or URL, and variables or headers; or why there is none.
inline QString summaryOf(const Result<assistants::FoundSettings> &found)
{
    if (!found)
        return found.error().cause;
    QStringList lines;
    for (const assistants::FoundServer &entry : found->servers) {
        const store::Server &server = entry.server;
        const QString address = server.isStdio() ? server.command.join('|') : server.address();
        const QString settings = settingsOf(server.environment + server.headers);
        lines += server.name + ": " + (entry.problem.isEmpty() ? (address + ' ' + settings).trimmed() : entry.problem);
    }
    return lines.join('\n');
}

} // namespace mcpdesk::test

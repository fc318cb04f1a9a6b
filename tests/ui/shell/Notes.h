#pragma once

#include "tests/harness/ServerProcess.h"
#include "tests/harness/widgets/Desktop.h"
#include "ui/forms/Form.h"
#include "ui/viewers/ResultView.h"

#include <QDirIterator>

namespace mcpdesk::test {

inline ServerProcess notesServer()
{
    return ServerProcess::node("tests/ui/shell/notes-mcp.mjs");
}

inline QString notesCommand()
{
    return joinWords({npmProgramPath("node"), sourcePath("tests/ui/shell/notes-mcp.mjs"), "--stdio"});
}

/// What the notes server on screen says has arrived, asked behind the window's back.
inline json::Value notesReport(const Desktop &desktop)
{
    const mcp::Request request{.method = "tools/call", .params = json::Value::object({{"name", "received"}})};
    const Result<mcp::Reply> reply = await<mcp::Reply>(
        [&](QObject *context, auto done) { desktop.window().currentSession()->request(request, context, done); });
    return reply ? reply->result["structuredContent"] : json::Value();
}

inline ui::Form &shownForm(const Desktop &desktop)
{
    return driving::awaited<ui::Form>(desktop.window());
}

/// Waits for a result to be on screen, and gives its structured content.
inline json::Value shownResult(const Desktop &desktop)
{
    return driving::awaited<ui::ResultView>(desktop.window()).result().value["structuredContent"];
}

inline json::Value runTool(const Desktop &desktop, const QString &button = "Run")
{
    driving::press(desktop.window(), button);
    return shownResult(desktop);
}

/// The files under `folder` that hold `secret`.
inline QStringList filesHolding(const QString &folder, const QByteArray &secret)
{
    QStringList holders;
    for (QDirIterator files(folder, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories); files.hasNext();) {
        QFile file(files.next());
        if (file.open(QIODevice::ReadOnly) && file.readAll().contains(secret))
            holders.append(file.fileName());
    }
    return holders;
}

} // namespace mcpdesk::test

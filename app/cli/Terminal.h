#pragma once

#include <QString>
#include <functional>
#include <optional>

class QObject;

/// All that the command line asks of the operating system.
namespace mcpdesk::cli {

enum class Stream { In = 0, Out = 1, Err = 2 };

/// Call it first. A closed pipe then fails the write, and does not kill the process.
void prepareStreams();
/// Whether this member of argv reaches QCoreApplication::arguments() as it was typed.
bool survivesDecoding(const char *argument);

bool isTerminal(Stream stream);
std::optional<int> terminalWidth(Stream stream);
/// In terminal cells.
qsizetype displayWidth(const QString &text);
/// Nothing on success. Otherwise the reason, which is empty where a pipe's reader has left, or stalls after Ctrl+C.
std::optional<QString> writeAll(Stream stream, const QByteArray &bytes);

enum class Echo { On, Off };

/// Reads one line of stdin; nothing at its end. Destroying `context` stops waiting.
void readLine(QObject *context, std::function<void(std::optional<QString>)> done, Echo echo = Echo::On);

/// Calls `handler` from the event loop on Ctrl+C, a hang-up or a request to end. A second one ends the process.
void catchInterrupts(QObject *context, std::function<void()> handler);
/// True from that moment on, even before `handler` has run.
bool wasInterrupted();

} // namespace mcpdesk::cli

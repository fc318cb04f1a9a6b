#pragma once

#include <QProcessEnvironment>
#include <chrono>
#include <functional>

/// The variables that the user has in a terminal. A program that a desktop starts has fewer, so the login shell is
/// asked for the rest: at most once in a process, and never at a terminal or on Windows.
namespace mcpdesk::store {

constexpr std::chrono::seconds loginShellTimeout{8};

/// Ours, with what the login shell has said so far.
QProcessEnvironment userEnvironment();
/// Says that this program is one that desktops start. Unless a terminal did, the shell's values then come before
/// ours, and each stdio server waits for them. Otherwise the shell is asked only for what is missing.
void expectDesktopLaunch();
bool wasLaunchedFromDesktop();
/// Calls `done` once the shell has answered or failed; at once if that has happened.
void askLoginShell(QObject *context, std::function<void()> done);
/// A sentence on why the shell gave no full answer; empty if it did, or was not asked.
QString loginShellProblem();

} // namespace mcpdesk::store

#pragma once

#include "app/store/Server.h"

#include <QProcessEnvironment>

/// What a stdio server is started with. Each function takes a server whose references are expanded.
namespace mcpdesk::store {

/// The harmless ones of the user's variables, or all if the server inherits them, and then its own.
QProcessEnvironment childEnvironment(const Server &server);
/// The secrets among the variables that it inherits.
QStringList inheritedSecrets(const Server &server);
/// The full path of its program; empty if that is not found, or may not be run.
QString findProgram(const Server &server);
/// Whether its program is found, and the one that the program's first line asks `env` for.
bool canBeStarted(const Server &server);
/// What to do about a program that was not found, with the PATH that was searched.
QString missingProgramAdvice(const Server &server);

} // namespace mcpdesk::store

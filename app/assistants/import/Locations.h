#pragma once

#include "app/assistants/import/Entry.h"

/// Where the programs of resources/clients keep their settings.
namespace mcpdesk::assistants {

/// Those that exist, for this user and, unless it is empty, for the folder `project`.
QStringList existingSettingsFiles(const QString &project);
/// Tells whose file this is by its path.
EntryOrigin originOfFile(const QString &path);

/// The current folder, unless it is one in which a desktop starts programs.
QString projectOfWindow();

} // namespace mcpdesk::assistants

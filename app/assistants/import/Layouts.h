#pragma once

#include "app/assistants/import/Entry.h"
#include "app/assistants/import/Snippet.h"

namespace mcpdesk::assistants {

constexpr qsizetype maxServersInFile = 2000;

struct Listing {
    QList<ListedEntry> entries; ///< It stops soon after `maxServersInFile`.
    QStringList notes;          ///< What was passed over.
};

/// Finds the entries in settings of any layout, and in the files that those point to.
Listing listEntries(const SettingsDocuments &documents, const EntryOrigin &origin, const ReadText &read);

} // namespace mcpdesk::assistants

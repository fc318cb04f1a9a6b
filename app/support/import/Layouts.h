#pragma once

#include "app/support/import/Entry.h"
#include "app/support/import/Snippet.h"

namespace mcpdesk::support {

constexpr qsizetype maxServersInFile = 2000;

struct Listing {
    QList<ListedEntry> entries; ///< It stops soon after `maxServersInFile`.
    QStringList notes;          ///< What was passed over.
};

/// Finds the entries in settings of any layout, and in the files that those point to.
Listing listEntries(const SettingsDocuments &documents, const EntryOrigin &origin, const ReadText &read);

} // namespace mcpdesk::support

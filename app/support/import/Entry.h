#pragma once

#include "app/json/Value.h"
#include "app/store/Server.h"

namespace mcpdesk::support {

/// Where an entry of another program's settings stands.
struct EntryOrigin {
    QString assistant; ///< A preset's title, else the file's name.
    QString file;
    QString project; ///< The folder that the entry belongs to; empty where it is for all.
    bool bareVariables = false;
};

/// One server in another program's settings.
struct FoundServer {
    enum class State { New, AlreadySaved, Imported, Failed };

    store::Server server; ///< With its secrets, and its references unexpanded.
    EntryOrigin origin;
    State state = State::New;
    QString problem;   ///< Why it failed.
    QStringList notes; ///< What the user has yet to do or should know.
    bool switchedOff = false;
};

/// Gives the text of a file, as UTF-8.
using ReadText = std::function<Result<QByteArray>(const QString &path)>;

/// The most variables, or headers, in one entry.
constexpr qsizetype maxEntrySettings = 1000;

/// Reads an entry in any of the assistants' dialects. One that makes no sense is Failed.
FoundServer readEntry(const QString &name, const json::Value &entry, const EntryOrigin &origin, const ReadText &read);

} // namespace mcpdesk::support

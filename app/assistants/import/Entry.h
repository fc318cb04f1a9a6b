#pragma once

#include "app/json/Value.h"
#include "app/store/Server.h"

#include <QHash>

namespace mcpdesk::assistants {

struct Preset;

/// Where an entry of another program's settings stands.
struct EntryOrigin {
    QString assistant; ///< A preset's title, else the file's name.
    QString file;      ///< Empty for pasted text.
    QString project;   ///< The folder that the entry belongs to; empty where it is for all.
    QString folder;    ///< Where its command runs, and its relative paths start; empty where that is not known.
    /// The program whose way of writing it follows; null where that is not known.
    const Preset *dialect = nullptr;
    /// It is in that program's own settings, and not only written for it.
    bool isInstalled = false;
};

/// An entry, with all that the rest of its file says of it.
struct ListedEntry {
    std::optional<QString> name; ///< Unset where the entry stands alone.
    json::Value entry;
    EntryOrigin origin;
    /// What `${NAME}` stands for. An argument that is only that becomes one for each value.
    QHash<QString, QStringList> values;
    QHash<QString, QString> questions; ///< What `${input:ID}` asks for, by ID.
    QList<store::Setting> environment; ///< What the program sets for every such command.
    json::Value callbackUrl;           ///< Set for the whole file.
    json::Value callbackPort;
    QStringList leftOut; ///< Members that are not in `entry`.
    QStringList notes;
    QString problem;
    bool switchedOff = false;
};

/// One server in another program's settings.
struct FoundServer {
    enum class State { New, AlreadySaved, Imported, Failed, Repeated };

    store::Server server; ///< With its secrets, and its references unexpanded.
    EntryOrigin origin;
    State state = State::New;
    QString problem;   ///< Why it failed.
    QStringList notes; ///< What the user has yet to do or should know.
    bool switchedOff = false;
};

/// Gives the text of a file, as UTF-8.
using ReadText = std::function<Result<QByteArray>(const QString &path)>;

/// The most variables, headers or arguments in one entry.
constexpr qsizetype maxEntrySettings = 1000;
/// The most text in one entry, once its placeholders are filled in.
constexpr qsizetype maxEntryCharacters = qsizetype{1024} * 1024;

/// Reads an entry in any of the assistants' dialects. Each of its members is carried over or named in a note.
/// One that makes no sense is Failed.
FoundServer readEntry(const ListedEntry &listed, const ReadText &read);

} // namespace mcpdesk::assistants

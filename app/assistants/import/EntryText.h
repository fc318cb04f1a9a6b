#pragma once

#include "app/assistants/import/Entry.h"

class QRegularExpressionMatch;

namespace mcpdesk::assistants {

/// Turns the values of one entry into a server's texts. Each dialect's placeholders are filled in, or become the
/// references of app/store/References.h.
class EntryText {
public:
    /// Only a text that goes to the keychain may take in the content of a file.
    enum class Place { Settings, Keychain };

    EntryText(const ListedEntry &listed, const ReadText &read, FoundServer &found);

    /// `key` names the value in a refusal.
    QString text(const json::Value &value, const QString &key, Place place = Place::Settings);
    /// As many as the value stands for.
    QStringList arguments(const json::Value &value, const QString &key);
    /// A relative one starts at the origin's folder.
    QString path(const json::Value &value, const QString &key);
    /// Whether the value stands for an optional setting that has none.
    bool isUnset(const json::Value &value) const;
    /// Whether the content of a file is in any text so far.
    bool holdsFile() const { return m_holdsFile; }

    /// Fails the entry. The first problem is kept.
    void refuse(const QString &problem);
    void note(const QString &note) { m_found.notes += note; }

private:
    QString filled(const QRegularExpressionMatch &placeholder, Place place);
    QString named(const QString &name) const;
    QString fileContent(const QString &path, Place place);
    std::optional<QStringList> wholeValue(const json::Value &value) const;
    bool spend(qsizetype characters);

    const ListedEntry &m_listed;
    const ReadText &m_read;
    FoundServer &m_found;
    bool m_isOpencode;
    bool m_holdsFile = false;
    qsizetype m_characters = 0;
};

/// With the home folder for a leading `~`.
QString withHome(const QString &path);
/// The reference to a value that the user has yet to give.
QString inputReference(QString id);

} // namespace mcpdesk::assistants

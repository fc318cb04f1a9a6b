#include "app/desk/SeenIds.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"

namespace mcpdesk::desk {
namespace {

constexpr size_t longestId = 200;
constexpr qsizetype longestIdLabel = 120;

/// The lower-case words of camelCase, snake_case and the like.
QStringList nameWords(const QString &name)
{
    QString spaced;
    QChar previous;
    for (const QChar letter : name.left(longestId)) {
        if (letter.isUpper() && previous.isLower())
            spaced += ' ';
        spaced += letter.isLetterOrNumber() ? letter.toLower() : QChar(' ');
        previous = letter;
    }
    return spaced.split(' ', Qt::SkipEmptyParts);
}

QString singularNoun(const QStringList &words)
{
    QString noun = words.value(words.size() - 1);
    if (noun.endsWith("ies"))
        return noun.chopped(3) + 'y';
    return noun.endsWith('s') && !noun.endsWith("ss") ? noun.chopped(1) : noun;
}

/// The kind of thing that a key such as `id`, `taskId` or `task_ids` names; empty for any other key.
QString idKind(const QString &key, const QString &ownerKind)
{
    if (!key.endsWith("id", Qt::CaseInsensitive) && !key.endsWith("ids", Qt::CaseInsensitive))
        return {};
    QStringList words = nameWords(key);
    const QString last = singularNoun({words.takeLast()});
    if (last != u"id" && last != u"uuid")
        return {};
    return words.isEmpty() ? ownerKind : singularNoun(words);
}

QString kindInside(const QString &key, const QString &outerKind)
{
    static const QStringList wrappers{"item", "result", "data", "row", "record", "entry", "node", "edge", "value"};
    const QString noun = singularNoun(nameWords(key));
    return wrappers.contains(noun) ? outerKind : noun;
}

QString recordLabel(const json::Value &record)
{
    for (const char *key : {"name", "displayName", "title", "label", "subject", "summary", "identifier", "email"}) {
        if (record[key].isString())
            return record[key].toString().left(longestIdLabel).simplified();
    }
    return {};
}

/// Keeps ids in the order they came, each once, with the first label that it was given.
class IdCollector {
public:
    void add(const SeenId &id)
    {
        const QString key = id.kind + ' ' + json::print(id.value);
        if (const auto known = m_places.constFind(key); known != m_places.cend()) {
            if (ids[*known].label.isEmpty())
                ids[*known].label = id.label;
        } else if (!isFull()) {
            m_places.insert(key, ids.size());
            ids.append(id);
        }
    }

    void search(const json::Value &value, const QString &kind)
    {
        for (const json::Value &item : value.items()) {
            if (!isFull())
                search(item, kind);
        }
        for (const json::Member &member : value.members()) {
            if (member.value.isObject() || member.value.isArray())
                search(member.value, kindInside(member.name(), kind));
            else if (member.value.isString() || member.value.isNumber())
                take(value, member, kind);
        }
    }

    QList<SeenId> ids;

private:
    bool isFull() const { return ids.size() >= maxSeenIds; }

    void take(const json::Value &record, const json::Member &member, const QString &ownerKind)
    {
        const QString kind = idKind(member.name(), ownerKind);
        if (kind.isEmpty() || member.value.spelling().empty() || member.value.spelling().size() > longestId)
            return;
        // A copy of the id's own, or it would keep the whole reply in memory.
        add({kind, *json::parse(json::print(member.value)), kind == ownerKind ? recordLabel(record) : QString()});
    }

    QHash<QString, qsizetype> m_places;
};

} // namespace

QList<SeenId> findIds(const QString &tool, const json::Value &result)
{
    const QString kind = singularNoun(nameWords(tool));
    IdCollector collector;
    collector.search(result["structuredContent"], kind);
    if (collector.ids.isEmpty()) {
        for (const json::Value &block : result["content"].items())
            collector.search(json::parse(block["text"].toUtf8()).value_or(json::Value()), kind);
    }
    return collector.ids;
}

QList<SeenId> idsForField(const QList<SeenId> &seen, const QString &tool, const json::Path &field)
{
    QString owner = singularNoun(nameWords(tool));
    QString kind;
    for (const json::PathStep &step : field) {
        if (const auto *key = std::get_if<QString>(&step)) {
            kind = idKind(*key, owner);
            owner = kindInside(*key, owner);
        }
    }
    QList<SeenId> matching;
    std::ranges::copy_if(seen, std::back_inserter(matching), [&](const SeenId &id) { return id.kind == kind; });
    return matching;
}

SeenIds::SeenIds(Session &session) : m_session(session)
{
    // Clearing the history erases the ids too.
    connect(&session.desk().history(), &store::History::changed, this, &SeenIds::reload);
    reload();
}

void SeenIds::learn(const QString &tool, const json::Value &result, qsizetype bytes)
{
    bySize(
        bytes, this, [tool, result] { return findIds(tool, result); },
        [this](QList<SeenId> fresh) { remember(std::move(fresh)); });
}

void SeenIds::remember(QList<SeenId> fresh)
{
    const secrets::Redactor &redactor = m_session.desk().redactor();
    fresh.removeIf([&](const SeenId &id) { return redactor.redact(id.value) != id.value; });
    if (fresh.isEmpty())
        return;
    for (SeenId &id : fresh)
        id.label = redactor.redact(id.label);
    read([this, fresh](const QList<SeenId> &earlier) {
        IdCollector merged;
        for (const SeenId &id : fresh + earlier)
            merged.add(id);
        m_ids = merged.ids;
        json::Value note = json::Value::array();
        for (const SeenId &id : std::as_const(merged.ids))
            note.append(json::Value::array({id.kind, id.value, id.label}));
        m_session.desk().notes().write(m_session.server(), store::Notes::Topic::SeenIds, {}, note);
        reload();
    });
}

void SeenIds::read(std::function<void(QList<SeenId>)> done)
{
    m_session.desk().notes().read(m_session.server(), store::Notes::Topic::SeenIds, {}, this,
                                  [done = std::move(done)](const Result<json::Value> &note) {
                                      const json::Value rows = note.value_or(json::Value());
                                      QList<SeenId> ids;
                                      for (const json::Value &row : rows.items())
                                          ids.append({row.at(0).toString(), row.at(1), row.at(2).toString()});
                                      done(ids);
                                  });
}

void SeenIds::reload()
{
    read([this](QList<SeenId> ids) { m_ids = std::move(ids); });
}

} // namespace mcpdesk::desk

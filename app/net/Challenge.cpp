#include "app/net/Challenge.h"

namespace mcpdesk::net {
namespace {

class ChallengeReader {
public:
    explicit ChallengeReader(QByteArrayView text) : m_rest(text) {}

    QList<Challenge> read()
    {
        QList<Challenge> challenges;
        bool afterScheme = false;
        while (!m_rest.isEmpty()) {
            if (take(", \t\n", true).contains(','))
                afterScheme = false;
            const QString name = QString::fromLatin1(take(", \t\n=", false)).toLower();
            take(" \t", true);
            if (take("=", true).isEmpty()) {
                // A word straight after a scheme is its opaque token, not another scheme.
                if (!afterScheme && !name.isEmpty())
                    challenges.append({.scheme = name});
                afterScheme = true;
                continue;
            }
            take(" \t", true);
            const bool quoted = m_rest.startsWith('"');
            const QString value = QString::fromUtf8(quoted ? takeQuoted() : take(", \t\n", false));
            if (!challenges.isEmpty() && (quoted || !value.isEmpty()) && !challenges.last().parameters.contains(name))
                challenges.last().parameters.insert(name, value);
        }
        return challenges;
    }

private:
    /// The leading bytes that are, or are not, among `bytes`.
    QByteArray take(QByteArrayView bytes, bool among)
    {
        qsizetype count = 0;
        while (count < m_rest.size() && bytes.contains(m_rest[count]) == among)
            ++count;
        const QByteArray taken = m_rest.first(count).toByteArray();
        m_rest = m_rest.sliced(count);
        return taken;
    }

    QByteArray takeQuoted()
    {
        QByteArray value;
        qsizetype index = 1;
        for (; index < m_rest.size() && m_rest[index] != '"'; ++index) {
            if (m_rest[index] == '\\' && index + 1 < m_rest.size())
                ++index;
            value += m_rest[index];
        }
        m_rest = m_rest.sliced(qMin(index + 1, m_rest.size()));
        return value;
    }

    QByteArrayView m_rest;
};

} // namespace

QList<Challenge> parseChallenges(const QByteArray &header)
{
    return ChallengeReader(header).read();
}

} // namespace mcpdesk::net

#include "app/assistants/import/EnvFile.h"

#include "app/base/Error.h"
#include "app/reports/Text.h"

namespace mcpdesk::assistants {

namespace {

/// White space to JavaScript.
bool isEnvSpace(QChar c)
{
    return (c.isSpace() && c != QChar(0x85)) || c == QChar::ByteOrderMark;
}

bool isEnvQuote(QChar c)
{
    return c == u'"' || c == u'\'' || c == u'`';
}

class EnvFileReader {
public:
    explicit EnvFileReader(const QByteArray &bytes)
        : m_text(QString::fromUtf8(bytes).replace("\r\n", "\n").replace(u'\r', u'\n')), m_isUtf8(bytes.isValidUtf8())
    {
    }

    EnvFile read() &&;

private:
    /// Each gives the place after what it passes.
    qsizetype afterSpace(qsizetype at) const;
    qsizetype afterLine(qsizetype at) const;
    qsizetype closingQuote(qsizetype opening) const;
    bool readAssignment(qsizetype start);
    void readValue(const QString &name, qsizetype start);
    void add(const QString &name, QString value, QChar quote);
    QChar at(qsizetype index) const { return index < m_text.size() ? m_text.at(index) : u'\n'; }

    const QString m_text;
    const bool m_isUtf8;
    qsizetype m_next = 0;
    EnvFile m_file;
    QStringList m_cutShort;
    QStringList m_unexpanded;
    QStringList m_misencoded;
};

qsizetype EnvFileReader::afterSpace(qsizetype at) const
{
    while (at < m_text.size() && isEnvSpace(m_text.at(at)))
        ++at;
    return at;
}

qsizetype EnvFileReader::afterLine(qsizetype at) const
{
    const qsizetype end = m_text.indexOf(u'\n', at);
    return end < 0 ? m_text.size() : end;
}

EnvFile EnvFileReader::read() &&
{
    QStringList ignored;
    qsizetype line = 1;
    qsizetype counted = 0;
    while ((m_next = afterSpace(m_next)) < m_text.size()) {
        const qsizetype start = m_next;
        const bool exported = QStringView(m_text).sliced(start).startsWith(u"export") && isEnvSpace(at(start + 6));
        if ((exported && readAssignment(afterSpace(start + 6))) || readAssignment(start))
            continue;
        m_next = afterLine(start);
        line += QStringView(m_text).sliced(counted, start - counted).count(u'\n');
        counted = start;
        if (at(start) != u'#')
            ignored += QString::number(line);
    }
    const auto warn = [this](const QString &sentence, const QStringList &places) {
        if (!places.isEmpty())
            m_file.warnings += sentence.arg(reports::someOf(places));
    };
    warn(m_text.contains(QChar::Null) ? Tr::tr("These lines seem to be UTF-16, and set nothing: %1. Save it as UTF-8.")
                                      : Tr::tr("These lines set nothing: %1."),
         ignored);
    warn(Tr::tr("These are left out, since their values are not valid UTF-8: %1. Save it as UTF-8."), m_misencoded);
    warn(Tr::tr("These values end at a #, since they are not in quotes: %1."), m_cutShort);
    warn(Tr::tr("These values keep their ${…} as text, since dotenv fills nothing in: %1."), m_unexpanded);
    return m_file;
}

bool EnvFileReader::readAssignment(qsizetype start)
{
    const auto isInName = [](QChar c) {
        return (c.unicode() < 128 && c.isLetterOrNumber()) || c == u'_' || c == u'.' || c == u'-';
    };
    qsizetype end = start;
    while (isInName(at(end)))
        ++end;
    const bool hasColon = at(end) == u':' && end + 1 < m_text.size() && isEnvSpace(at(end + 1));
    if (end == start || (!hasColon && at(afterSpace(end)) != u'='))
        return false;
    readValue(m_text.sliced(start, end - start), hasColon ? end + 2 : afterSpace(end) + 1);
    return true;
}

/// The last quote that only a comment follows, up to the first without a backslash. Negative if there is none.
qsizetype EnvFileReader::closingQuote(qsizetype opening) const
{
    qsizetype closing = -1;
    for (qsizetype quote = opening; (quote = m_text.indexOf(at(opening), quote + 1)) >= 0;) {
        qsizetype next = quote + 1;
        while (at(next) != u'\n' && isEnvSpace(at(next)))
            ++next;
        if (at(next) == u'\n' || at(next) == u'#')
            closing = quote;
        if (at(quote - 1) != u'\\')
            break;
    }
    return closing;
}

void EnvFileReader::readValue(const QString &name, qsizetype start)
{
    const qsizetype first = afterSpace(start);
    if (const qsizetype closing = isEnvQuote(at(first)) ? closingQuote(first) : -1; closing >= 0) {
        m_next = afterLine(closing);
        return add(name, m_text.sliced(first + 1, closing - first - 1), at(first));
    }
    m_next = afterLine(start);
    qsizetype end = start;
    while (end < m_next && at(end) != u'#')
        ++end;
    if (end < m_next && end > first && !isEnvSpace(at(end - 1)))
        m_cutShort += name;
    while (end > first && isEnvSpace(at(end - 1)))
        --end;
    if (end <= first)
        return add(name, {}, {});
    const qsizetype quotes = end - first >= 2 && isEnvQuote(at(first)) && at(end - 1) == at(first) ? 1 : 0;
    add(name, m_text.sliced(first + quotes, end - first - (2 * quotes)), at(first));
}

void EnvFileReader::add(const QString &name, QString value, QChar quote)
{
    if (value.contains(QChar::Null) || (!m_isUtf8 && value.contains(QChar::ReplacementCharacter))) {
        m_misencoded += name;
        return;
    }
    if (quote == u'"')
        value.replace("\\n", "\n").replace("\\r", "\r");
    if (quote != u'\'' && value.contains(u"${"))
        m_unexpanded += name;
    m_file.variables.append({name, value});
}

} // namespace

EnvFile parseEnvFile(const QByteArray &bytes)
{
    return EnvFileReader(bytes).read();
}

} // namespace mcpdesk::assistants

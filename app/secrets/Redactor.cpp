#include "app/secrets/Redactor.h"

#include "app/secrets/NamedSecrets.h"

#include <algorithm>
#include <array>

namespace mcpdesk::secrets {
namespace {

constexpr qsizetype shortestLongValue = 16;

bool isWorthHunting(const QByteArray &secret)
{
    // Part of the mask itself would be found again in text that is redacted twice.
    return secret.size() >= shortestHunted && secret != "true" && secret != "false" && secret != "null" &&
           !QByteArray(mask).contains(secret);
}

/// Copies text while tracking whether its end lies inside a JSON string.
class MaskedText {
public:
    explicit MaskedText(const QByteArray &source) : m_source(source)
    {
        const QByteArray start = source.left(64).trimmed();
        m_json = start.startsWith('{') || start.startsWith("[\"") || start.startsWith("[{");
    }

    void hide(Span span)
    {
        if (span.begin < m_done) {
            m_done = std::max(m_done, span.end);
            return;
        }
        copyUpTo(span.begin);
        if (m_escaped)
            m_text.chop(1);
        m_escaped = false;
        m_done = span.end;
        if (span.bare)
            m_text += '"' + QByteArray(mask) + '"';
        else if (m_json && !m_inString && isNumberByte(m_source[span.begin]) && isNumberByte(m_source[span.end - 1]))
            hideNumber();
        else
            m_text += mask;
    }

    QByteArray finish() && { return std::move(m_text.append(QByteArrayView(m_source).sliced(m_done))); }

private:
    static bool isNumberByte(char c) { return (c >= '0' && c <= '9') || c == '.' || c == '-'; }

    void copyUpTo(qsizetype end)
    {
        const QByteArrayView part = QByteArrayView(m_source).sliced(m_done, end - m_done);
        m_text += part;
        for (const char c : m_json ? part : QByteArrayView()) {
            m_inString = m_inString != (c == '"' && !m_escaped);
            m_escaped = c == '\\' && !m_escaped;
        }
    }

    void hideNumber()
    {
        while (isNumberByte(m_text.back()))
            m_text.chop(1);
        while (m_done < m_source.size() && isNumberByte(m_source[m_done]))
            ++m_done;
        m_text += '"' + QByteArray(mask) + '"';
    }

    const QByteArray &m_source;
    QByteArray m_text;
    qsizetype m_done = 0;
    bool m_json = false;
    bool m_inString = false;
    bool m_escaped = false;
};

QByteArray maskedCookies(const QByteArray &value, char separator)
{
    QByteArrayList cookies = value.split(separator);
    for (QByteArray &cookie : cookies) {
        const qsizetype attributes = cookie.indexOf(';');
        cookie = cookie.left(cookie.indexOf('=') + 1) + mask + (attributes < 0 ? QByteArray() : cookie.mid(attributes));
    }
    return cookies.join(separator);
}

/// The length of a well-known scheme and its space at the start of an Authorization value.
qsizetype schemeLength(const QByteArray &value)
{
    const QByteArray scheme = value.left(value.indexOf(' ') + 1).toLower();
    return scheme == "bearer " || scheme == "basic " || scheme == "dpop " || scheme == "token " ? scheme.size() : 0;
}

} // namespace

void Redactor::remember(const QByteArray &secret)
{
    rememberInSeries({}, secret);
}

void Redactor::rememberInSeries(const QString &series, const QByteArray &secret)
{
    if (!isWorthHunting(secret))
        return;
    const QMutexLocker lock(&m_mutex);
    QByteArrayList &known = m_series[series];
    if (known.contains(secret))
        return;
    known += secret;
    if (!series.isEmpty() && known.size() > maxSeries)
        known.removeFirst();
    m_hunter.reset();
}

void Redactor::rememberIfLong(const QString &value)
{
    if (value.size() >= shortestLongValue)
        remember(value);
}

void Redactor::rememberHeader(const QByteArray &name, const QByteArray &value)
{
    const QByteArray secret = value.mid(schemeLength(value)).trimmed();
    remember(secret);
    // Many servers read a header as Latin-1, and repeat it so.
    remember(QString::fromLatin1(secret));
    const QMutexLocker lock(&m_mutex);
    m_headerNames.insert(name.toLower());
}

void Redactor::rememberField(const QString &name)
{
    const QByteArray key = json::print(name);
    const QMutexLocker lock(&m_mutex);
    if (!m_fieldNames.contains(key))
        m_fieldNames += key;
}

std::shared_ptr<const Hunter> Redactor::hunter() const
{
    const QMutexLocker lock(&m_mutex);
    if (!m_hunter) {
        const auto hunter = std::make_shared<Hunter>();
        for (const QByteArrayList &series : m_series) {
            for (const QByteArray &secret : series)
                hunter->add(secret);
        }
        m_hunter = hunter;
    }
    return m_hunter;
}

QByteArray Redactor::redact(const QByteArray &text) const
{
    std::vector<Span> spans = hunter()->find(text);
    QMutexLocker lock(&m_mutex);
    const QByteArrayList fieldNames = m_fieldNames;
    lock.unlock();
    std::ranges::copy(findNamedSecrets(text, fieldNames), std::back_inserter(spans));
    if (spans.empty())
        return text;
    std::ranges::sort(spans, {}, [](Span span) { return std::pair(span.begin, -span.end); });
    MaskedText masked(text);
    for (const Span span : spans)
        masked.hide(span);
    return std::move(masked).finish();
}

QString Redactor::redact(const QString &text) const
{
    const QByteArray bytes = text.toUtf8();
    const QByteArray masked = redact(bytes);
    return masked == bytes ? text : QString::fromUtf8(masked);
}

QUrl Redactor::redact(const QUrl &url) const
{
    QUrl masked = url;
    if (!url.password().isEmpty())
        masked.setPassword(mask);
    if (!url.userName().isEmpty())
        masked.setUserName(redact(url.userName()));
    masked.setPath(redact(url.path(QUrl::FullyEncoded)), QUrl::TolerantMode);
    if (url.hasQuery())
        masked.setQuery(redact(url.path(QUrl::FullyEncoded) + u'?' + url.query(QUrl::FullyEncoded)).section(u'?', 1));
    if (url.hasFragment())
        masked.setFragment(redact(url.fragment(QUrl::FullyEncoded)));
    return masked;
}

json::Value Redactor::redact(const json::Value &value) const
{
    const QByteArray text = json::print(value);
    const QByteArray masked = redact(text);
    if (masked == text)
        return value;
    // A secret that spans JSON's own punctuation leaves text that can only be shown as text.
    return json::parse(masked).value_or(QString::fromUtf8(masked));
}

QByteArray Redactor::redactHeader(const QByteArray &name, const QByteArray &value) const
{
    const QByteArray lower = name.toLower();
    if (lower == "cookie")
        return maskedCookies(value, ';');
    if (lower == "set-cookie")
        return maskedCookies(value, '\n');
    bool secret = lower == "dpop" || lower == "mcp-session-id" || looksSecret(QString::fromLatin1(lower));
    if (!secret) {
        const QMutexLocker lock(&m_mutex);
        secret = m_headerNames.contains(lower);
    }
    return secret ? value.left(schemeLength(value)) + mask : redact(value);
}

bool Redactor::looksSecret(const QString &name)
{
    const QString plain = name.toLower().replace(u'-', u'_');
    if (plain.contains(u"idempotency") || plain == u"pwd")
        return false;
    const auto holds = [&plain](const char *part) { return plain.contains(QLatin1String(part)); };
    const auto endsWith = [&plain](const char *part) { return (u'_' + plain).endsWith(QLatin1String(part)); };
    return std::ranges::any_of(std::array{"secret", "password", "passwd", "passphrase", "apikey", "cookie"}, holds) ||
           std::ranges::any_of(std::array{"token", "authorization", "_key", "_auth", "_pat", "_jwt", "_signature",
                                          "_credential", "_pass", "pgpass", "_pwd"},
                               endsWith);
}

} // namespace mcpdesk::secrets

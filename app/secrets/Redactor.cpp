#include "app/secrets/Redactor.h"

#include "app/secrets/KnownFields.h"
#include "app/secrets/KnownSecrets.h"
#include "app/secrets/detector/Detector.h"
#include "app/secrets/detector/Looks.h"
#include "app/secrets/detector/Names.h"

#include <QMutex>
#include <QSet>
#include <algorithm>
#include <array>

namespace mcpdesk::secrets {
namespace {

constexpr qsizetype shortestLongValue = 16;
/// From this length up, a value that looks random is taken for a secret, whatever its name.
constexpr qsizetype shortestRandomValue = 12;

std::string_view viewOf(const QByteArray &bytes)
{
    return {bytes.constData(), static_cast<size_t>(bytes.size())};
}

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
        else if (m_json && !m_inString &&
                 std::all_of(m_source.begin() + span.begin, m_source.begin() + span.end, isNumberByte))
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

QByteArray withMasksAt(const QByteArray &text, std::vector<Span> spans)
{
    std::ranges::sort(spans, {}, [](Span span) { return std::pair(span.begin, -span.end); });
    MaskedText masked(text);
    for (const Span span : spans)
        masked.hide(span);
    return std::move(masked).finish();
}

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

struct Redactor::Memory {
    struct Series {
        QByteArrayList oldestFirst;
        QSet<QByteArray> all;
    };

    void add(const QString &name, const QByteArray &secret, qsizetype limit)
    {
        if (!isWorthHunting(secret))
            return;
        const QMutexLocker lock(&mutex);
        Series &kept = series[name];
        if (kept.all.contains(secret)) {
            // What is in use again must not be the next to go.
            if (limit > 0)
                kept.oldestFirst.move(kept.oldestFirst.lastIndexOf(secret), kept.oldestFirst.size() - 1);
            return;
        }
        kept.all += secret;
        kept.oldestFirst += secret;
        secrets.add(secret);
        if (limit > 0 && kept.all.size() > limit) {
            const QByteArray oldest = kept.oldestFirst.takeFirst();
            kept.all.remove(oldest);
            secrets.remove(oldest);
        }
    }

    void addArgument(const QByteArray &secret) { add("arguments", secret, maxArgumentSecrets); }

    void addLeaves(const json::Value &value)
    {
        if (value.isString() || value.isNumber())
            addArgument(json::plainText(value).toUtf8());
        for (const json::Value &item : value.items())
            addLeaves(item);
        for (const json::Member &member : value.members())
            addLeaves(member.value);
    }

    QMutex mutex;
    QHash<QString, Series> series;
    QSet<QByteArray> headerNames;
    KnownSecrets secrets;
    KnownFields fields;
};

Redactor::Redactor() : m_memory(std::make_unique<Memory>()) {}

Redactor::~Redactor() = default;

void Redactor::remember(const QByteArray &secret)
{
    m_memory->add({}, secret, 0);
}

void Redactor::rememberInSeries(const QString &series, const QByteArray &secret)
{
    m_memory->add(series, secret, maxSeries);
}

void Redactor::rememberIfLong(const QString &value)
{
    if (value.size() >= shortestLongValue)
        remember(value);
}

void Redactor::rememberHeader(const QByteArray &name, const QByteArray &value)
{
    if (isCredential(QString::fromUtf8(name), QString::fromUtf8(value))) {
        const QByteArray secret = value.mid(schemeLength(value)).trimmed();
        remember(secret);
        // Many servers read a header as Latin-1, and repeat it so.
        remember(QString::fromLatin1(secret));
    }
    const QMutexLocker lock(&m_memory->mutex);
    m_memory->headerNames.insert(name.toLower());
}

void Redactor::rememberField(const QString &name, const json::Value &value)
{
    m_memory->addLeaves(value);
    if (name.isEmpty() || !value.exists() || value.isNull() || value.is(""))
        return;
    const QMutexLocker lock(&m_memory->mutex);
    m_memory->fields.add(name, value);
}

void Redactor::rememberRecognised(const json::Value &arguments)
{
    const QByteArray text = json::print(arguments);
    for (const Span &span : findRecognisedSecrets(viewOf(text))) {
        // A password such as "postgres" is also a word, and would mask ordinary text.
        const QByteArray secret = text.sliced(span.begin, span.end - span.begin);
        if (secret.size() >= shortestRandomValue || detector::hasDigitAndLetter(viewOf(secret)))
            m_memory->addArgument(secret);
    }
}

QByteArray Redactor::redact(const QByteArray &text) const
{
    QMutexLocker lock(&m_memory->mutex);
    const KnownSecrets secrets = m_memory->secrets;
    const KnownFields fields = m_memory->fields;
    lock.unlock();
    std::vector<Span> spans = findRecognisedSecrets(viewOf(text));
    std::ranges::copy(secrets.find(text), std::back_inserter(spans));
    std::ranges::copy(fields.find(text), std::back_inserter(spans));
    QByteArray masked = text;
    // A mask may bring a name within reach of a value. What is masked here must not change when it is masked again.
    constexpr int mostRounds = 4;
    for (int round = 0; round < mostRounds && !spans.empty(); ++round) {
        masked = withMasksAt(masked, std::move(spans));
        spans = findRecognisedSecrets(viewOf(masked));
    }
    return masked;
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
        masked.setFragment(redact(u'#' + url.fragment(QUrl::FullyEncoded)).sliced(1));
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
        const QMutexLocker lock(&m_memory->mutex);
        secret = m_memory->headerNames.contains(lower);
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

bool Redactor::isCredential(const QString &name, const QString &value)
{
    using detector::Role;
    const QByteArray nameBytes = name.toUtf8();
    const QByteArray bytes = value.trimmed().toUtf8();
    const std::string_view text = viewOf(bytes);
    const Role role = detector::roleOf(viewOf(nameBytes));
    if (schemeLength(bytes) > 0 || (role != Role::None && role != Role::PairValue && role != Role::Code))
        return true;
    if (detector::isUuid(text) && detector::namesOwner(viewOf(nameBytes)))
        return false;
    if (detector::namesPlainSetting(viewOf(nameBytes)) && !name.endsWith("SECRET_ID", Qt::CaseInsensitive))
        return false;
    return looksSecret(name) ||
           (bytes.size() >= shortestRandomValue && !detector::isLocation(text) && !detector::isHostName(text) &&
            (detector::looksRandom(text) || detector::isUuid(text)));
}

} // namespace mcpdesk::secrets

#pragma once

#include "app/json/Value.h"

#include <QHash>
#include <QMutex>
#include <QSet>
#include <QUrl>
#include <memory>

namespace mcpdesk::secrets {

/// What stands in place of a secret.
inline constexpr char mask[] = "[redacted]";

constexpr qsizetype maxSeries = 64;

class Hunter;

/// The one redaction for traffic, history, logs, errors and exports. Any thread may use it.
///
/// It masks the secrets that it was taught, plain or encoded (percent, base64, JSON escapes), and the values of
/// OAuth parameters and password fields in URLs, forms and JSON, also where the JSON is inside a string.
class Redactor {
public:
    /// Hunts `secret` from now on. One under 8 bytes is hunted as a whole word only, one under 4 not at all.
    void remember(const QByteArray &secret);
    void remember(const QString &secret) { remember(secret.toUtf8()); }
    void remember(const char *secret) { remember(QByteArray(secret)); }
    /// For secrets that replace one another, such as a grant's tokens: the newest `maxSeries` are hunted.
    void rememberInSeries(const QString &series, const QByteArray &secret);
    /// For a value that may well be harmless, such as a variable not marked secret: hunts it from 16 bytes up.
    void rememberIfLong(const QString &value);
    /// Masks every header of this name from now on, and hunts `value`.
    void rememberHeader(const QByteArray &name, const QByteArray &value);
    /// Masks the value, of any type or length, of every JSON member of this name from now on.
    void rememberField(const QString &name);

    /// Any text. JSON stays JSON, and all that is not masked keeps its bytes.
    QByteArray redact(const QByteArray &text) const;
    QString redact(const QString &text) const;
    QUrl redact(const QUrl &url) const;
    json::Value redact(const json::Value &value) const;
    /// The value to show for a header: credentials, cookies and session ids keep only their scheme or names.
    QByteArray redactHeader(const QByteArray &name, const QByteArray &value) const;

    /// Whether a header, variable or field of this name usually holds a secret, such as X-Api-Key or GITHUB_TOKEN.
    static bool looksSecret(const QString &name);

private:
    std::shared_ptr<const Hunter> hunter() const;

    mutable QMutex m_mutex;
    QHash<QString, QByteArrayList> m_series;
    QSet<QByteArray> m_headerNames;
    QByteArrayList m_fieldNames;
    mutable std::shared_ptr<const Hunter> m_hunter;
};

} // namespace mcpdesk::secrets

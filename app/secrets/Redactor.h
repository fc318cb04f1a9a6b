#pragma once

#include "app/json/Value.h"
#include "app/secrets/Span.h"

#include <QUrl>
#include <memory>

namespace mcpdesk::secrets {

constexpr qsizetype maxSeries = 64;
constexpr qsizetype maxArgumentSecrets = 1024;

/// The one redaction for traffic, history, logs, errors and exports. Any thread may use it.
///
/// It masks the secrets that it knows, plain or encoded (percent, base64, JSON escapes), and those that the detector
/// recognises by their form.
class Redactor {
public:
    Redactor();
    ~Redactor();

    /// Hunts `secret` from now on. One under 8 bytes is hunted as a whole word only, one under 4 not at all.
    void remember(const QByteArray &secret);
    void remember(const QString &secret) { remember(secret.toUtf8()); }
    void remember(const char *secret) { remember(QByteArray(secret)); }
    /// For secrets that replace one another, such as a grant's tokens: the newest `maxSeries` are hunted.
    void rememberInSeries(const QString &series, const QByteArray &secret);
    /// For a value that may well be harmless, such as a variable not marked secret: hunts it from 16 bytes up.
    void rememberIfLong(const QString &value);
    /// Masks every header of this name from now on, and hunts `value` if it is a credential.
    void rememberHeader(const QByteArray &name, const QByteArray &value);
    /// For a call's secret field: hunts the texts and numbers in `value`, and masks a JSON member of this name that has
    /// this very value, however short. The newest `maxArgumentSecrets` are hunted.
    void rememberField(const QString &name, const json::Value &value);
    /// Hunts what the detector recognises in a call's arguments, which an answer may repeat without its name.
    void rememberRecognised(const json::Value &arguments);

    /// Any text. JSON stays JSON, and all that is not masked keeps its bytes.
    QByteArray redact(const QByteArray &text) const;
    QString redact(const QString &text) const;
    QUrl redact(const QUrl &url) const;
    json::Value redact(const json::Value &value) const;
    /// The value to show for a header: credentials, cookies and session ids keep only their scheme or names.
    QByteArray redactHeader(const QByteArray &name, const QByteArray &value) const;

    /// Whether a header, variable or field of this name usually holds a secret, such as X-Api-Key or GITHUB_TOKEN.
    static bool looksSecret(const QString &name);
    /// Whether the whole value of a header or variable is a secret, by its name or its look. One that is not, such as
    /// PGDATABASE=orders, may live in the keychain all the same, but is not hunted in other text.
    static bool isCredential(const QString &name, const QString &value);

private:
    struct Memory;

    std::unique_ptr<Memory> m_memory;
};

} // namespace mcpdesk::secrets

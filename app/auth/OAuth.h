#pragma once

#include "app/json/Value.h"
#include "app/net/Http.h"

#include <QMap>

namespace mcpdesk::auth {

/// A failure with the server's OAuth error code, such as "invalid_grant", where it gave one.
struct Refusal : Error {
    Refusal(Error error, QString code = {}) : Error(std::move(error)), code(std::move(code)) {}

    /// Whether the code or the description holds these words, in any case.
    bool mentions(QStringView words) const
    {
        return code.contains(words, Qt::CaseInsensitive) || description.contains(words, Qt::CaseInsensitive);
    }

    QString code;
    QString description; ///< The server's own words. They are for matching, and may hold a secret.
};

/// Converts to a Result, so a Callback<T> serves as an Answered<T> too.
template <class T> using Answer = tl::expected<T, Refusal>;
template <class T> using Answered = std::function<void(Answer<T>)>;

/// The first of these members that is a string.
QString firstText(const json::Value &body, std::initializer_list<const char *> names);
/// A server's words, short enough for a message.
QString excerpt(const QString &text);
/// Explains an OAuth error code and what to do about it.
Refusal refusalOf(Step step, const QString &code, const QString &description);
/// The same for a reply that is not the one hoped for.
Refusal refusalOf(Step step, const net::Response &response);
/// Whether a reply's body is a form with a token or an error, as older token endpoints send in place of JSON.
bool isFormReply(const net::Response &response);
/// The JSON object, or such a form, of a successful reply.
Answer<json::Value> documentOf(Step step, const Result<net::Response> &response);
/// The largest metadata document or token reply.
constexpr qsizetype maxDocumentBytes = qsizetype{1024} * 1024;

/// The fields of a form body or a query. Empty ones are not sent.
using Form = QList<std::pair<QString, QString>>;
QByteArray encodeForm(const Form &form);
QMap<QString, QString> decodeForm(const QString &encoded);

QStringList splitScopes(const QString &text);
/// In order of first mention.
QStringList unite(QStringList first, const QStringList &second);
QStringList without(QStringList all, const QStringList &unwanted);
bool covers(const QStringList &held, const QStringList &wanted);

QByteArray base64Url(const QByteArray &bytes);
/// SHA-256 in base64url, as PKCE and DPoP use it.
QByteArray digestOf(const QByteArray &bytes);
/// 256 random bits in base64url.
QByteArray randomText();

} // namespace mcpdesk::auth

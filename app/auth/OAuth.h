#pragma once

#include "app/json/Value.h"
#include "app/net/Http.h"

#include <QMap>

namespace mcpdesk::auth {

/// A failure with the server's OAuth error code, such as "invalid_grant", where it gave one.
struct Refusal : Error {
    Refusal(Error error, QString code = {}) : Error(std::move(error)), code(std::move(code)) {}

    QString code;
};

/// Converts to a Result, so a Callback<T> serves as an Answered<T> too.
template <class T> using Answer = tl::expected<T, Refusal>;
template <class T> using Answered = std::function<void(Answer<T>)>;

/// Explains an OAuth error code and what to do about it.
Refusal refusalOf(Step step, const QString &code, const QString &description);
/// The same for a reply that is not the one hoped for.
Refusal refusalOf(Step step, const net::Response &response);
/// The JSON object of a successful reply.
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
bool covers(const QStringList &held, const QStringList &wanted);

QByteArray base64Url(const QByteArray &bytes);
/// SHA-256 in base64url, as PKCE and DPoP use it.
QByteArray digestOf(const QByteArray &bytes);
/// 256 random bits in base64url.
QByteArray randomText();

} // namespace mcpdesk::auth

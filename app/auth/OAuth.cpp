#include "app/auth/OAuth.h"

#include <QCryptographicHash>
#include <QRandomGenerator>
#include <QUrlQuery>
#include <algorithm>
#include <array>

namespace mcpdesk::auth {
namespace {

/// A server's words, short enough for a message.
QString excerpt(const QString &text)
{
    return text.left(300).simplified();
}

std::pair<QString, Error::Remedy> adviceFor(const QString &code)
{
    using Remedy = Error::Remedy;
    if (code == u"access_denied")
        return {Tr::tr("Sign in again and approve the request, if you meant to."), Remedy::SignIn};
    if (code == u"invalid_grant" || code == u"expired_token")
        return {Tr::tr("Sign in again."), Remedy::SignIn};
    if (code == u"invalid_client" || code == u"unauthorized_client")
        return {Tr::tr("Check the client ID and secret, or register the client again."), Remedy::RegisterAgain};
    if (code == u"invalid_scope")
        return {Tr::tr("Choose other scopes."), Remedy::EditServer};
    if (code == u"invalid_target")
        return {Tr::tr("Check the server's address, or set the resource in its settings."), Remedy::EditServer};
    if (code == u"temporarily_unavailable")
        return {Tr::tr("The service is busy, or has MCP switched off. Try again later."), Remedy::Retry};
    return {Tr::tr("Look at the exchange, or run the doctor on this server."), Remedy::None};
}

} // namespace

Refusal refusalOf(Step step, const QString &code, const QString &description)
{
    const QString words = description.isEmpty() ? excerpt(code) : excerpt(code) + ": " + excerpt(description);
    const auto [advice, remedy] = adviceFor(code);
    return {{.kind = Error::Kind::SignIn,
             .step = step,
             .cause = code == u"access_denied" ? Tr::tr("Access was denied (%1).").arg(words)
                                               : Tr::tr("The server refused (%1).").arg(words),
             .advice = advice,
             .remedy = remedy},
            code};
}

Refusal refusalOf(Step step, const net::Response &response)
{
    const json::Value body = json::parse(response.body.left(maxDocumentBytes)).value_or(json::Value());
    const QString code = body[body["error"].isString() ? "error" : "code"].toString();
    const QString description = body[body["error_description"].isString() ? "error_description" : "message"].toString();
    Refusal refusal = refusalOf(step, code, description);
    const QString address = response.url.toDisplayString(QUrl::RemoveQuery | QUrl::RemoveUserInfo);
    if (code.isEmpty()) {
        refusal.cause = (Tr::tr("%1 answered HTTP %2.").arg(address, QString::number(response.status)) + u' ' +
                         excerpt(description))
                            .trimmed();
    }
    if (response.status == 429 || response.status >= 500) {
        refusal.kind = Error::Kind::Protocol;
        refusal.remedy = Error::Remedy::Retry;
    }
    if (response.status == 429) {
        const auto wait = response.retryAfter();
        refusal.advice = wait ? Tr::tr("Its rate limit is reached; try again in %1 s.").arg(wait->count())
                              : Tr::tr("Its rate limit is reached; try again in a minute.");
    }
    refusal.exchange = response.exchange;
    refusal.httpStatus = response.status;
    // A gateway's 5xx says nothing about what the server behind it did; the server's own 503 does.
    refusal.mayHaveRun = response.status >= 500 && (response.status != 503 || code.isEmpty());
    return refusal;
}

Answer<json::Value> documentOf(Step step, const Result<net::Response> &response)
{
    if (!response)
        return fail(response.error());
    json::Value body = json::parse(response->body.left(maxDocumentBytes)).value_or(json::Value());
    if (!response->ok() || body["error"].isString())
        return tl::unexpected(refusalOf(step, *response));
    if (body.isObject())
        return body;
    return fail({.kind = Error::Kind::Protocol,
                 .step = step,
                 .cause = Tr::tr("%1 answered with something other than a JSON object of at most %2 KiB (%3).")
                              .arg(response->url.toDisplayString(QUrl::RemoveQuery | QUrl::RemoveUserInfo),
                                   QString::number(maxDocumentBytes >> 10), QString::fromLatin1(response->mediaType())),
                 .advice = Tr::tr("A login page or a proxy may be in the way. Look at the exchange."),
                 .exchange = response->exchange,
                 .httpStatus = response->status,
                 .mayHaveRun = true});
}

QByteArray encodeForm(const Form &form)
{
    QByteArrayList fields;
    for (const auto &[name, value] : form) {
        if (!value.isEmpty())
            fields += QUrl::toPercentEncoding(name) + '=' + QUrl::toPercentEncoding(value);
    }
    return fields.join('&');
}

QMap<QString, QString> decodeForm(const QString &encoded)
{
    QMap<QString, QString> fields;
    for (const auto &[name, value] : QUrlQuery(QString(encoded).replace(u'+', "%20")).queryItems(QUrl::FullyDecoded))
        fields.insert(name, value);
    return fields;
}

QStringList splitScopes(const QString &text)
{
    return unite({}, text.simplified().split(u' ', Qt::SkipEmptyParts));
}

QStringList unite(QStringList first, const QStringList &second)
{
    first += second;
    first.removeDuplicates();
    return first;
}

bool covers(const QStringList &held, const QStringList &wanted)
{
    return unite(held, wanted).size() == unite(held, {}).size();
}

QByteArray base64Url(const QByteArray &bytes)
{
    return bytes.toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals);
}

QByteArray digestOf(const QByteArray &bytes)
{
    return base64Url(QCryptographicHash::hash(bytes, QCryptographicHash::Sha256));
}

QByteArray randomText()
{
    std::array<quint32, 8> words{};
    QRandomGenerator::system()->generate(words.begin(), words.end());
    return base64Url(QByteArray(reinterpret_cast<const char *>(words.data()), sizeof words));
}

} // namespace mcpdesk::auth

#include "app/auth/OAuth.h"

#include <QCryptographicHash>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <QSet>
#include <QUrlQuery>
#include <algorithm>
#include <array>

namespace mcpdesk::auth {
namespace {

constexpr qsizetype longestDescription = 4096;

json::Value fieldsOf(const net::Response &response)
{
    const QByteArray body = response.body.left(maxDocumentBytes);
    if (!isFormReply(response))
        return json::parse(body).value_or(json::Value());
    const QMap<QString, QString> form = decodeForm(QString::fromUtf8(body).trimmed());
    std::vector<json::Member> members;
    for (auto field = form.begin(); field != form.end(); ++field)
        members.push_back({field.key(), field.value()});
    return json::Value::object(std::move(members));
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
        return {Tr::tr("Set the resource in the server's settings. An empty one (--resource '') sends none."),
                Remedy::EditServer};
    if (code == u"temporarily_unavailable")
        return {Tr::tr("The service is busy, or has MCP switched off. Try again later."), Remedy::Retry};
    return {Tr::tr("Look at the exchange, or run the doctor on this server."), Remedy::None};
}

} // namespace

QString firstText(const json::Value &body, std::initializer_list<const char *> names)
{
    const auto *found = std::ranges::find_if(names, [&body](const char *name) { return body[name].isString(); });
    return found == names.end() ? QString() : body[*found].toString();
}

QString excerpt(const QString &text)
{
    return text.left(300).simplified();
}

Refusal refusalOf(Step step, const QString &code, const QString &description)
{
    const QString words = description.isEmpty() ? excerpt(code) : excerpt(code) + ": " + excerpt(description);
    // Entra ID reports this refusal of the resource under several codes.
    const auto [advice, remedy] =
        adviceFor(description.contains(u"AADSTS901") && description.contains(u"resource") ? "invalid_target" : code);
    Refusal refusal({.kind = Error::Kind::SignIn,
                     .step = step,
                     .cause = code == u"access_denied" ? Tr::tr("Access was denied (%1).").arg(words)
                                                       : Tr::tr("The server refused (%1).").arg(words),
                     .advice = advice,
                     .remedy = remedy},
                    code);
    if (code == u"temporarily_unavailable")
        refusal.reason = Error::Reason::TemporarilyUnavailable;
    refusal.description = description.left(longestDescription);
    return refusal;
}

Refusal refusalOf(Step step, const net::Response &response)
{
    const json::Value body = fieldsOf(response);
    const QString code = firstText(body, {"error", "code", "errorCode"});
    const QString description = firstText(body, {"error_description", "message", "detail", "errorSummary"});
    Refusal refusal = refusalOf(step, code, description);
    if (description.isEmpty() && !response.ok() && !response.body.trimmed().startsWith('<'))
        refusal.description = QString::fromUtf8(response.body.left(longestDescription));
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

bool isFormReply(const net::Response &response)
{
    static const QRegularExpression field(R"(^([\w.-]+=[^&\s]*&)*(access_token|error)=)");
    return field.match(QString::fromLatin1(response.body.left(16 * longestDescription))).hasMatch();
}

Answer<json::Value> documentOf(Step step, const Result<net::Response> &response)
{
    if (!response)
        return fail(response.error());
    json::Value body = fieldsOf(*response);
    if (!response->ok() || !body["error"].toString().isEmpty())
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

QStringList without(QStringList all, const QStringList &unwanted)
{
    all.removeIf([set = QSet(unwanted.begin(), unwanted.end())](const QString &one) { return set.contains(one); });
    return all;
}

bool covers(const QStringList &held, const QStringList &wanted)
{
    return without(wanted, held).isEmpty();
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

#include "app/net/Http.h"

#include "app/net/Gather.h"

#include <QDateTime>
#include <algorithm>
#include <memory>

namespace mcpdesk::net {
namespace {

auto isNamed(QByteArrayView name)
{
    return [name](const Header &header) { return header.name.compare(name, Qt::CaseInsensitive) == 0; };
}

} // namespace

bool Headers::has(QByteArrayView name) const
{
    return std::any_of(begin(), end(), isNamed(name));
}

QByteArray Headers::value(QByteArrayView name) const
{
    const auto found = std::find_if(begin(), end(), isNamed(name));
    return found == end() ? QByteArray() : found->value;
}

void Headers::set(const QByteArray &name, const QByteArray &value)
{
    unset(name);
    append({name, value});
}

void Headers::unset(QByteArrayView name)
{
    removeIf(isNamed(name));
}

QByteArray Response::mediaType() const
{
    return headers.value("Content-Type").split(';').first().trimmed().toLower();
}

std::optional<std::chrono::seconds> Response::retryAfter() const
{
    QByteArray text = headers.value(headers.has("Retry-After") ? "Retry-After" : "X-Retry-After");
    bool isNumber = false;
    if (const uint seconds = text.toUInt(&isNumber); isNumber)
        return std::chrono::seconds(seconds);
    const QDateTime until = QDateTime::fromString(QString::fromLatin1(text.replace("GMT", "+0000")), Qt::RFC2822Date);
    if (!until.isValid())
        return {};
    return std::chrono::seconds(std::max<qint64>(0, QDateTime::currentDateTimeUtc().secsTo(until)));
}

void Http::send(Request request, QObject *context, Callback<Response> done)
{
    const auto response = std::make_shared<Response>();
    stream(std::move(request), context,
           {.onHead = [response](const Response &head) { *response = head; },
            .onData = [response](const QByteArray &bytes) { gather(response->body, bytes); },
            .onEnd = [response, done = std::move(done)](
                         const Result<> &ended) { done(ended.map([&response] { return std::move(*response); })); }});
}

bool isHttpToken(const QByteArray &text)
{
    return !text.isEmpty() && std::ranges::all_of(text, [](char c) {
        return c > ' ' && c < '\x7f' && !QByteArrayView("\"(),/:;<=>?@[\\]{}").contains(c);
    });
}

bool isSendable(const Header &header)
{
    return isHttpToken(header.name) && !header.value.contains('\r') && !header.value.contains('\n') &&
           !header.value.contains('\0');
}

} // namespace mcpdesk::net

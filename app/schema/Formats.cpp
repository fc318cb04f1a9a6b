#include "app/schema/Formats.h"

#include "app/schema/Pattern.h"

#include <QDate>
#include <QUrl>
#include <algorithm>
#include <array>

namespace mcpdesk::schema {
namespace {

bool isDate(const QString &text)
{
    return text.size() == 10 && text[4] == u'-' && text[7] == u'-' && QDate::fromString(text, Qt::ISODate).isValid();
}

bool isTime(const QString &text)
{
    static const Pattern time(R"(^([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?([Zz]|[+-]([01]\d|2[0-3]):[0-5]\d)$)");
    return time.search(text) == Verdict::Valid;
}

bool isDateTime(const QString &text)
{
    return text.size() > 11 && text[10].toUpper() == u'T' && isDate(text.first(10)) && isTime(text.sliced(11));
}

bool isDuration(const QString &text)
{
    static const Pattern duration(R"(^P(\d+W|(?=.)(\d+Y)?(\d+M)?(\d+D)?(T(?=.)(\d+H)?(\d+M)?(\d+(\.\d+)?S)?)?)$)");
    return duration.search(text) == Verdict::Valid;
}

bool isEmail(const QString &text)
{
    static const Pattern email(R"(^("[^"]*"|[^\s@]+)@[^\s@]+$)");
    return email.search(text) == Verdict::Valid;
}

bool isHostname(const QString &text)
{
    static const Pattern hostname(R"(^([A-Za-z\d]([A-Za-z\d-]{0,61}[A-Za-z\d])?(\.|$))+$)");
    return hostname.search(text) == Verdict::Valid;
}

bool isIpv4(const QString &text)
{
    static const Pattern ipv4(R"(^((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(\.(?=.)|$)){4}$)");
    return ipv4.search(text) == Verdict::Valid;
}

bool isIpv6(const QString &text)
{
    return QUrl(QString("//[%1]").arg(text), QUrl::StrictMode).isValid();
}

bool isUri(const QString &text)
{
    const QUrl url(text, QUrl::StrictMode);
    return url.isValid() && !url.isRelative();
}

bool isUuid(const QString &text)
{
    static const Pattern uuid(R"(^[\dA-Fa-f]{8}(-[\dA-Fa-f]{4}){3}-[\dA-Fa-f]{12}$)");
    return uuid.search(text) == Verdict::Valid;
}

struct TextFormat {
    QStringView name;
    const char *example;
    bool (*isMet)(const QString &);
};

constexpr std::array<TextFormat, 10> textFormats{{
    {u"date", "2031-05-17", isDate},
    {u"time", "09:30:00Z", isTime},
    {u"date-time", "2031-05-17T09:30:00Z", isDateTime},
    {u"duration", "P1DT12H", isDuration},
    {u"email", "name@example.com", isEmail},
    {u"hostname", "example.com", isHostname},
    {u"ipv4", "192.0.2.1", isIpv4},
    {u"ipv6", "2001:db8::1", isIpv6},
    {u"uri", "https://example.com/page", isUri},
    {u"uuid", "123e4567-e89b-42d3-a456-426614174000", isUuid},
}};

const TextFormat *textFormatNamed(const QString &name)
{
    const auto found = std::ranges::find(textFormats, QStringView(name), &TextFormat::name);
    return found == textFormats.end() ? nullptr : &*found;
}

} // namespace

QString formatExample(const QString &format)
{
    const TextFormat *known = textFormatNamed(format);
    return known ? known->example : "";
}

bool meetsFormat(const QString &format, const json::Value &value)
{
    const TextFormat *known = value.isString() ? textFormatNamed(format) : nullptr;
    return !known || known->isMet(value.toString());
}

} // namespace mcpdesk::schema

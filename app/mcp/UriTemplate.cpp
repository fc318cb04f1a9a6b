#include "app/mcp/UriTemplate.h"

#include <QRegularExpression>
#include <QUrl>
#include <algorithm>
#include <array>

namespace mcpdesk::mcp {
namespace {

/// A row of the table in appendix A of RFC 6570.
struct TemplateOperator {
    const char *sign;
    const char *first;
    const char *separator;
    bool named;
    const char *ifEmpty;
    bool keepsReserved;
};

constexpr std::array<TemplateOperator, 8> templateOperators{{{"", "", ",", false, "", false},
                                                             {"+", "", ",", false, "", true},
                                                             {"#", "#", ",", false, "", true},
                                                             {".", ".", ".", false, "", false},
                                                             {"/", "/", "/", false, "", false},
                                                             {";", ";", ";", true, "", false},
                                                             {"?", "?", "&", true, "=", false},
                                                             {"&", "&", "&", true, "=", false}}};

const QRegularExpression &templateExpression()
{
    static const QRegularExpression expression(R"(\{([+#./;?&]?)([^{}]*+)\})");
    return expression;
}

QString variableName(const QString &spec)
{
    return spec.section(u':', 0, 0).remove(u'*').trimmed();
}

QString firstCodePoints(const QString &text, uint count)
{
    qsizetype end = 0;
    for (; count > 0 && end < text.size(); --count)
        end += text[end].isHighSurrogate() ? 2 : 1;
    return text.left(end);
}

QString encodeVariable(const QString &value, bool keepsReserved)
{
    if (!keepsReserved)
        return QUrl::toPercentEncoding(value);
    static const QRegularExpression encodedTwice("%25([0-9A-Fa-f]{2})");
    return QString(QUrl::toPercentEncoding(value, ":/?#[]@!$&'()*+,;=")).replace(encodedTwice, "%\\1");
}

QString expandExpression(const QRegularExpressionMatch &match, const QMap<QString, QString> &values)
{
    const auto &style = *std::ranges::find_if(
        templateOperators, [&](const TemplateOperator &row) { return match.captured(1) == QLatin1String(row.sign); });
    QStringList parts;
    for (const QString &spec : match.captured(2).split(u',')) {
        const QString name = variableName(spec);
        if (!values.contains(name))
            continue;
        const uint longest = spec.section(u':', 1).toUInt();
        const QString value = longest > 0 ? firstCodePoints(values[name], longest) : values[name];
        const QString encoded = encodeVariable(value, style.keepsReserved);
        parts += style.named ? name + (value.isEmpty() ? style.ifEmpty : "=") + encoded : encoded;
    }
    return parts.isEmpty() ? QString() : style.first + parts.join(style.separator);
}

} // namespace

QStringList templateVariables(const QString &uriTemplate)
{
    QStringList names;
    for (const QRegularExpressionMatch &match : templateExpression().globalMatch(uriTemplate)) {
        for (const QString &spec : match.captured(2).split(u',', Qt::SkipEmptyParts))
            names += variableName(spec);
    }
    names.removeDuplicates();
    names.removeOne(QString());
    return names;
}

QString expandTemplate(const QString &uriTemplate, const QMap<QString, QString> &values)
{
    QString uri;
    qsizetype done = 0;
    for (const QRegularExpressionMatch &match : templateExpression().globalMatch(uriTemplate)) {
        uri += uriTemplate.sliced(done, match.capturedStart() - done) + expandExpression(match, values);
        done = match.capturedEnd();
    }
    return uri + uriTemplate.sliced(done);
}

} // namespace mcpdesk::mcp

#include "app/mcp/UriTemplate.h"
#include "tests/fuzz/targets/Target.h"

#include <QRegularExpression>

namespace mcpdesk::fuzz {
namespace {

QString expandedWith(const QString &uriTemplate, const QString &value)
{
    QMap<QString, QString> values;
    for (const QString &name : mcp::templateVariables(uriTemplate))
        values.insert(name, value);
    return mcp::expandTemplate(uriTemplate, values);
}

QString uriDelimiters(QString uri)
{
    return uri.removeIf([](QChar c) { return !QStringView(u":/?#[]@!$&'()*+,;= {}").contains(c); });
}

void checkTemplateValue(const QString &value)
{
    const auto decoded = [&value](const QString &uriTemplate) {
        return textOf(QByteArray::fromPercentEncoding(expandedWith(uriTemplate, value).toLatin1()));
    };
    if (value.isValidUtf16() && !value.contains(QChar::ReplacementCharacter)) {
        require(decoded("{v}") == value, "a value can be decoded again");
        require(decoded("{v:3}").toUcs4() == value.toUcs4().mid(0, 3), "a prefix counts code points");
    }
    static const QRegularExpression stray(R"([^\w.~:/?#\[\]@!$&'()*+,;=%-]|%(?![[:xdigit:]]{2}))");
    require(!expandedWith("{+v}", value).contains(stray), "a reserved expansion holds only what a URI may");
}

/// The first line is the template, and the rest is the value of each variable.
void runTemplate(const QByteArray &input)
{
    const QString uriTemplate = textOf(input).section(u'\n', 0, 0);
    const QString value = textOf(input).section(u'\n', 1).left(100);
    checkTemplateValue(value);

    QStringList names = mcp::templateVariables(uriTemplate);
    require(names.removeDuplicates() == 0 && !names.contains(QString()), "each variable has a name of its own");
    require(mcp::expandTemplate(uriTemplate, {}).size() <= uriTemplate.size(), "nothing comes of no values");
    const QString uri = expandedWith(uriTemplate, value);
    if (!value.isEmpty() && !uriTemplate.contains(u"{+") && !uriTemplate.contains(u"{#"))
        require(uriDelimiters(uri) == uriDelimiters(expandedWith(uriTemplate, "x")), "a value adds no delimiter");
}

} // namespace

const Target templateTarget{runTemplate};

} // namespace mcpdesk::fuzz

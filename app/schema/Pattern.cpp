#include "app/schema/Pattern.h"

#include <QHash>
#include <algorithm>
#include <array>

namespace mcpdesk::schema {
namespace {

constexpr QStringView spaceRanges = uR"(\t-\r \xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f})"
                                    uR"(\x{3000}\x{feff})";
constexpr QStringView nonSpaceRanges =
    uR"(\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e})"
    uR"(\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff})";

/// PCRE knows general categories only by their short names.
QString pcreProperty(QString name)
{
    static const QHash<QString, QString> shortNames{
        {"Letter", "L"},
        {"Cased_Letter", "L&"},
        {"LC", "L&"},
        {"Uppercase_Letter", "Lu"},
        {"Lowercase_Letter", "Ll"},
        {"Titlecase_Letter", "Lt"},
        {"Modifier_Letter", "Lm"},
        {"Other_Letter", "Lo"},
        {"Mark", "M"},
        {"Nonspacing_Mark", "Mn"},
        {"Number", "N"},
        {"Decimal_Number", "Nd"},
        {"digit", "Nd"},
        {"Punctuation", "P"},
        {"punct", "P"},
        {"Dash_Punctuation", "Pd"},
        {"Symbol", "S"},
        {"Currency_Symbol", "Sc"},
        {"Math_Symbol", "Sm"},
        {"Separator", "Z"},
        {"Space_Separator", "Zs"},
        {"Other", "C"},
        {"Control", "Cc"},
    };
    if (name.startsWith(u"gc=") || name.startsWith(u"General_Category="))
        name = name.section(u'=', 1);
    return shortNames.value(name, name);
}

/// Rewrites what PCRE reads differently from ECMAScript.
class PatternTranslator {
public:
    explicit PatternTranslator(QStringView source) : m_rest(source) {}

    QString run()
    {
        while (!m_rest.isEmpty()) {
            if (skip(u"\\"))
                escape();
            else if (m_inClass)
                classMember();
            else
                atom();
        }
        return m_out;
    }

private:
    bool skip(QStringView prefix)
    {
        const bool found = m_rest.startsWith(prefix);
        if (found)
            take(prefix.size());
        return found;
    }

    QString take(qsizetype count)
    {
        const QStringView taken = m_rest.left(count);
        m_rest = m_rest.sliced(taken.size());
        return taken.toString();
    }

    QString takeThrough(QChar end)
    {
        const QString inside = take(m_rest.indexOf(end));
        take(1);
        return inside;
    }

    void atom()
    {
        if (skip(u"[^]")) {
            m_out += u"(?s:.)";
        } else if (skip(u"[]")) {
            m_out += u"(?!)";
        } else if (skip(u".")) {
            m_out += uR"([^\n\r\x{2028}\x{2029}])";
        } else if (skip(u"$")) {
            m_out += u"\\z";
        } else {
            m_inClass = m_rest.startsWith(u'[');
            m_out += take(1);
        }
    }

    void classMember()
    {
        // Servers in Go and Rust write [[:alpha:]], which is an error in ECMAScript and so cannot be misread.
        if (m_rest.startsWith(u"[:") && m_rest.left(m_rest.indexOf(u']')).sliced(2).endsWith(u':')) {
            m_out += takeThrough(u']') + u']';
        } else if (skip(u"[")) {
            m_out += u"\\[";
        } else {
            m_inClass = !m_rest.startsWith(u']');
            m_out += take(1);
        }
    }

    void escape()
    {
        if (skip(u"s")) {
            characterSet(m_inClass ? spaceRanges.toString() : QString("[%1]").arg(spaceRanges));
        } else if (skip(u"S")) {
            characterSet(m_inClass ? nonSpaceRanges.toString() : QString("[^%1]").arg(spaceRanges));
        } else if (m_rest.startsWith(u"p{", Qt::CaseInsensitive)) {
            const QString opening = take(2);
            characterSet(u'\\' + opening + pcreProperty(takeThrough(u'}')) + u'}');
        } else if (m_rest.startsWith(u'd', Qt::CaseInsensitive) || m_rest.startsWith(u'w', Qt::CaseInsensitive)) {
            characterSet(u'\\' + take(1));
        } else if (skip(u"v")) {
            m_out += u"\\x0b";
        } else if (skip(u"u{")) {
            m_out += u"\\x{";
        } else if (skip(u"u")) {
            codeUnit();
        } else {
            m_out += u'\\' + take(1);
        }
    }

    /// A hyphen beside a set, as in [\w-.], is itself and no range.
    void characterSet(const QString &set)
    {
        if (m_inClass && m_out.endsWith(u'-') && !m_out.endsWith(u"\\-"))
            m_out.insert(m_out.size() - 1, u'\\');
        m_out += set;
        if (m_inClass && skip(u"-"))
            m_out += u"\\-";
    }

    void codeUnit()
    {
        QString digits = take(4);
        const char16_t high = digits.toUShort(nullptr, 16);
        const char16_t low = m_rest.startsWith(u"\\u") ? m_rest.mid(2, 4).toUShort(nullptr, 16) : 0;
        if (QChar::isHighSurrogate(high) && QChar::isLowSurrogate(low)) {
            take(6);
            digits = QString::number(uint{QChar::surrogateToUcs4(high, low)}, 16);
        }
        m_out += QString("\\x{%1}").arg(digits);
    }

    QStringView m_rest;
    QString m_out;
    bool m_inClass = false;
};

/// The step limit counts only backtracking in the interpreter, and starts afresh at each position of the text.
/// So the pattern runs there, keeps its backtracking, and walks along the text by itself.
QString bounded(const QString &pcre, int steps)
{
    return QString("(*NO_JIT)(*NO_AUTO_POSSESS)(*LIMIT_MATCH=%1)(*LIMIT_HEAP=%2)%3(?:%4)")
        .arg(QString::number(steps), QString::number(Pattern::maxMatchKiB),
             pcre.startsWith(u'^') ? "" : R"(\A(?s:.*?))", pcre);
}

bool looksAround(const QString &source)
{
    constexpr std::array<QStringView, 4> openings{u"(?=", u"(?!", u"(?<=", u"(?<!"};
    return std::ranges::any_of(openings, [&](QStringView opening) { return source.contains(opening); });
}

} // namespace

Pattern::Pattern(const QString &source) : m_source(source), m_looksAround(looksAround(source))
{
    const QString pcre = PatternTranslator(source).run();
    for (size_t effort = 0; effort < matchSteps.size(); ++effort)
        m_expressions.at(effort).setPattern(bounded(pcre, matchSteps.at(effort)));
}

QString Pattern::error() const
{
    return m_expressions.front().isValid() ? QString() : m_expressions.front().errorString();
}

Verdict Pattern::search(const QString &text, Effort effort) const
{
    const QRegularExpression &expression = m_expressions.at(static_cast<size_t>(effort));
    if (!expression.isValid() || (m_looksAround && text.size() > maxLookaroundText))
        return Verdict::Unknown;
    const QRegularExpressionMatch match = expression.match(text);
    if (!match.isValid())
        return Verdict::Unknown;
    return match.hasMatch() ? Verdict::Valid : Verdict::Invalid;
}

} // namespace mcpdesk::schema

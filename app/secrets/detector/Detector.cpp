#include "app/secrets/detector/Detector.h"

#include "app/secrets/detector/Arguments.h"
#include "app/secrets/detector/Commands.h"
#include "app/secrets/detector/Formats.h"
#include "app/secrets/detector/Marks.h"
#include "app/secrets/detector/Named.h"
#include "app/secrets/detector/Names.h"
#include "app/secrets/detector/Tables.h"

#include <bit>

namespace mcpdesk::secrets {
namespace detector {
namespace {

/// A quick test of the text after a name. In prose a plain word follows, and `:` and `=` are marks of their own.
bool mayLeadToValue(Text rest)
{
    if (rest.size() < 2 || rest[0] != ' ')
        return rest.empty() || !isOneOf(rest[0], ":=./<>[");
    const Text word = rest.substr(1, 8);
    const auto end = std::ranges::find_if_not(word, isLower);
    return rest[1] != '=' &&
           (word.starts_with("is ") || end == word.begin() || end == word.end() || !isOneOf(*end, " ,.\n"));
}

bool mayStartList(Text rest)
{
    return rest.substr(0, 6).find_first_of(":=") != Text::npos;
}

class Scan {
public:
    explicit Scan(Text text) : m_text(text) {}

    std::vector<Range> run() &&
    {
        MarkReader reader(m_text);
        for (size_t block = 0; block < m_text.size(); block += blockBytes) {
            const Marks marks = reader.read(block);
            if (marks.mayHaveLiteral)
                takeLiterals(block);
            for (uint64_t left = marks.signs | marks.tokens; left != 0; left &= left - 1) {
                const int bit = std::countr_zero(left);
                const size_t at = block + static_cast<size_t>(bit);
                if (at >= m_done && ((marks.tokens >> bit) & 1U) != 0)
                    takeToken(at + 1 - shortestToken);
                if (at >= m_done && ((marks.signs >> bit) & 1U) != 0)
                    takeSign(at);
            }
        }
        return std::move(m_found);
    }

private:
    void takeToken(size_t begin)
    {
        const char before = begin > 0 ? m_text[begin - 1] : ' ';
        if (before == '\\' || before == '%')
            begin = nameBefore(m_text, begin + shortestToken).begin;
        const Range key = vendorKeyAt(m_text, begin);
        keep(key.empty() && before != '+' && before != '/' ? labelledTokenAt(m_text, begin) : key);
    }

    void takeSign(size_t at)
    {
        const size_t known = m_found.size();
        switch (m_text[at]) {
        case ':':
            if (at + 1 < m_text.size() && (m_text[at + 1] == '/' || m_text[at + 1] == '\\'))
                findInUrl(m_text, at, m_found);
            if (mayStartPort(m_text.substr(at + 1)))
                keep(pgpassPasswordAfter(m_text, at));
            takeSeparator(at);
            break;
        case '=':
            takeSeparator(at);
            break;
        case '@':
            return keep(dsnPasswordBefore(m_text, at));
        case 'B':
            // What stands between its lines is still looked at.
            return findKeyBlock(m_text, at, m_found);
        case '/':
            return keep(elementBefore(m_text, at));
        case 'A':
            return keep(passwordBeforeOption(m_text, at));
        default:
            if (m_text[at - 1] == '-')
                return keep(passwordAfterOption(m_text, at));
            return takeWord(at);
        }
        if (m_found.size() > known)
            m_done = std::max(m_done, m_found.back().end);
    }

    /// Looks at the calls and statements that may have a literal in this block.
    [[gnu::noinline]] void takeLiterals(size_t block)
    {
        const Text head = m_text.substr(0, block + blockBytes);
        const size_t from = std::max({m_called, m_done, block - std::min(block, 2 * blockBytes)});
        for (size_t at = head.find('(', from); at != Text::npos; at = head.find('(', at + 1))
            keepIn(m_found, secretArgumentAt(m_text, at));
        for (size_t at = head.find('\'', block); at != Text::npos; at = head.find('\'', at + 1)) {
            if (at >= 2 && lowered(head[at - 2]) == 'y')
                keepIn(m_found, passwordAfterBy(m_text, at));
        }
        m_called = head.size();
    }

    // Kept out of the loop over the marks, which it would slow down.
    [[gnu::noinline]] void takeWord(size_t at)
    {
        if (at < m_named)
            return;
        while (at < m_text.size() && (isAlnum(m_text[at]) || m_text[at] == '_' || m_text[at] == '-'))
            ++at;
        m_named = at;
        if (lowered(m_text[at - 1]) == 's' && at >= m_listed && mayStartList(m_text.substr(at)) &&
            mayHaveRole(m_text.substr(0, at - 1))) {
            if (const Range plural = nameBefore(m_text, at); !plural.empty())
                m_listed = findInList(m_text, plural, m_found);
        }
        if (!mayHaveRole(m_text.substr(0, at)) || !mayLeadToValue(m_text.substr(at)))
            return;
        const Range name = nameBefore(m_text, at);
        const Role role = roleOf(name.in(m_text));
        // A column's name may have several words, as "API key" has.
        if (at >= m_tabled && (isRoleOfSecret(role) || role == Role::Key))
            m_tabled = findInColumns(m_text, name, m_tabled, m_found);
        if (!isRoleOfSecret(role))
            return;
        if (at >= m_listed)
            m_listed = findInTuples(m_text, name, m_listed, m_found);
        for (const auto find : {passwordAfterWord, onlyArgumentOf, argumentAfterName, cellAfter, directiveValue,
                                passwordOfProgram, defaultOfVariable}) {
            if (const Range secret = find(m_text, name); !secret.empty())
                return keep(secret);
        }
    }

    void takeSeparator(size_t at)
    {
        size_t end = at;
        while (end > 0 && m_text[end - 1] == ' ')
            --end;
        if (end > 0 && m_text[end - 1] == ']')
            --end;
        if (end > 0 && (m_text[end - 1] == '"' || m_text[end - 1] == '\'')) {
            for (--end; end > 0 && m_text[end - 1] == '\\';)
                --end;
        }
        if (at >= m_judged && mayHaveRole(m_text.substr(0, end)))
            m_judged = findAssigned(m_text, nameBefore(m_text, end), at, m_found);
    }

    void keep(Range range)
    {
        if (range.empty())
            return;
        m_found.push_back(range);
        m_done = std::max(m_done, range.end);
    }

    Text m_text;
    std::vector<Range> m_found;
    size_t m_done = 0;   ///< The end of the last secret; nothing before it needs another look.
    size_t m_judged = 0; ///< The same for a long value that is no secret, and the names inside it.
    size_t m_named = 0;  ///< The end of the last word that was looked at.
    size_t m_called = 0; ///< The end of what was searched for calls.
    size_t m_tabled = 0; ///< The end of what was read as a table.
    size_t m_listed = 0; ///< The end of what was read as a list of columns and its tuples.
};

} // namespace
} // namespace detector

std::vector<Span> findRecognisedSecrets(std::string_view text)
{
    std::vector<detector::Range> ranges = detector::Scan(text).run();
    std::ranges::sort(ranges, {}, &detector::Range::begin);
    std::vector<Span> spans;
    for (const detector::Range &range : ranges) {
        const Span span{static_cast<qsizetype>(range.begin), static_cast<qsizetype>(range.end)};
        if (!spans.empty() && span.begin <= spans.back().end)
            spans.back().end = std::max(spans.back().end, span.end);
        else if (!range.empty())
            spans.push_back(span);
    }
    return spans;
}

} // namespace mcpdesk::secrets

#include "app/secrets/detector/Detector.h"

#include "app/secrets/detector/Formats.h"
#include "app/secrets/detector/Marks.h"
#include "app/secrets/detector/Named.h"
#include "app/secrets/detector/Names.h"

#include <bit>

namespace mcpdesk::secrets {
namespace detector {
namespace {

class Scan {
public:
    explicit Scan(Text text) : m_text(text) {}

    std::vector<Range> run() &&
    {
        MarkReader reader(m_text);
        for (size_t block = 0; block < m_text.size(); block += blockBytes) {
            const Marks marks = reader.read(block);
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
            if (at + 1 < m_text.size() && (m_text[at + 1] == '/' || m_text.substr(at + 1).starts_with("\\/")))
                findInUrl(m_text, at, m_found);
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
        default:
            return keep(passwordAfterWord(m_text, at));
        }
        if (m_found.size() > known)
            m_done = std::max(m_done, m_found.back().end);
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

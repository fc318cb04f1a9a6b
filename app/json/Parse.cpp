#include "app/json/Spelling.h"
#include "app/json/Value.h"

#include <simdjson.h>

namespace mcpdesk::json {

namespace ondemand = simdjson::ondemand;

/// Builds values whose scalars point into the text. simdjson checks structure and encoding; tokens are
/// checked here, since its own readers refuse long numbers and lone surrogates.
class Reader {
public:
    explicit Reader(QByteArray text)
    {
        static_assert(parsePadding >= qsizetype{simdjson::SIMDJSON_PADDING});
        if (text.capacity() < text.size() + parsePadding)
            text.reserve(text.size() + parsePadding);
        m_text = std::make_shared<const QByteArray>(std::move(text));
    }

    Result<Value> read()
    {
        try {
            m_document = m_parser.iterate(m_text->constData(), m_text->size(), m_text->capacity());
            m_reached = m_text->constData();
            if (m_document.is_scalar())
                return scalar(std::string_view(m_text->constData(), m_text->size()));
            m_insideContainer = true;
            Value root = value(m_document.get_value(), 0);
            if (m_document.current_location().get(m_reached) == simdjson::SUCCESS)
                return refusal(Tr::tr("more text follows the value"));
            return root;
        } catch (const simdjson::simdjson_error &error) {
            if (const char *location = nullptr; m_reached && !m_document.current_location().get(location))
                m_reached = location;
            return refusal(explain(error.error()));
        } catch (const Problem &problem) {
            return refusal(problem.reason);
        }
    }

private:
    struct Problem {
        QString reason;
    };

    static QString explain(simdjson::error_code code)
    {
        switch (code) {
        case simdjson::EMPTY:
            return Tr::tr("it is empty");
        case simdjson::UTF8_ERROR:
            return Tr::tr("it is not UTF-8");
        case simdjson::UNCLOSED_STRING:
            return Tr::tr("a string has no closing quote");
        case simdjson::UNESCAPED_CHARS:
            return Tr::tr("a string holds a raw line break, tab or other control character");
        case simdjson::INCOMPLETE_ARRAY_OR_OBJECT:
            return Tr::tr("it does not end with the bracket that closes it");
        case simdjson::CAPACITY:
        case simdjson::MEMALLOC:
            return Tr::tr("it is too large");
        default:
            return Tr::tr("a comma, colon, quote or bracket is missing or misplaced");
        }
    }

    /// Names the two slips that most editors of settings forgive; empty for any other.
    QString commonSlip(QByteArrayView before) const
    {
        const QByteArrayView rest(before.end(), m_text->constEnd());
        if (rest.startsWith("//") || rest.startsWith("/*"))
            return Tr::tr("JSON has no comments");
        if ((rest.startsWith('}') || rest.startsWith(']')) && before.trimmed().endsWith(','))
            return Tr::tr("no comma may come before a closing bracket");
        return {};
    }

    /// Names what is wrong with the text as a whole, where it was saved or pasted amiss; else empty.
    QString wrongWrapping() const
    {
        const QByteArrayView text = QByteArrayView(*m_text).trimmed();
        if (m_text->left(2).contains('\0'))
            return Tr::tr("it seems to be UTF-16 or UTF-32 without a byte-order mark; save it as UTF-8");
        if (text.startsWith("```") || text.contains("\n```"))
            return Tr::tr("it has a Markdown fence; keep only what stands between the lines with ```");
        const qsizetype closingQuote = text.startsWith('"') ? text.indexOf('"', 1) : -1;
        if (closingQuote > 0 && text.sliced(closingQuote + 1).trimmed().startsWith(':'))
            return Tr::tr("it starts with a member's name, so it is only part of an object; put { } around it");
        return {};
    }

    tl::unexpected<Error> refusal(const QString &reason) const
    {
        if (const QString wrapping = wrongWrapping(); !wrapping.isEmpty())
            return fail(Error::Kind::Refused, Step::Input, Tr::tr("Not valid JSON: %1.").arg(wrapping));
        if (!m_reached)
            return fail(Error::Kind::Refused, Step::Input, Tr::tr("Not valid JSON: %1.").arg(reason));
        const QByteArrayView before(m_text->constData(), std::min(m_reached, m_text->constEnd()));
        const qsizetype column = QString::fromUtf8(before.sliced(before.lastIndexOf('\n') + 1)).size() + 1;
        const QString slip = commonSlip(before);
        return fail(Error::Kind::Refused, Step::Input,
                    Tr::tr("Not valid JSON at line %1, column %2: %3.")
                        .arg(before.count('\n') + 1)
                        .arg(column)
                        .arg(slip.isEmpty() ? reason : slip));
    }

    Value value(ondemand::value source, int depth)
    {
        const std::string_view token = source.raw_json_token();
        if (++m_values > maxValues)
            throw Problem{Tr::tr("it holds more than %n million values", nullptr, maxValues / 1'000'000)};
        // Left unread, a string before a stray colon would pass for a key, and hide the rest of its object.
        if (token.starts_with('"'))
            source.get_raw_json_string().value();
        if (!token.starts_with('{') && !token.starts_with('['))
            return scalar(token);
        m_reached = token.data();
        if (depth == maxDepth)
            throw Problem{Tr::tr("it is nested more than %n levels deep", nullptr, maxDepth)};
        return token.starts_with('{') ? object(source.get_object(), depth + 1) : array(source.get_array(), depth + 1);
    }

    /// Where a container opens: in the text, in the count of compact bytes, and on its stack.
    struct Opening {
        const char *text;
        size_t compactBytes;
        size_t elements;
    };

    Value array(ondemand::array source, int depth)
    {
        const Opening opening{m_reached, m_compactBytes, m_items.size()};
        for (ondemand::value item : source)
            m_items.push_back(value(item, depth));
        return collect(m_items, opening, Value::Type::Array);
    }

    Value object(ondemand::object source, int depth)
    {
        const Opening opening{m_reached, m_compactBytes, m_members.size()};
        for (ondemand::field field : source) {
            const char *begin = field.key().raw();
            const char *end = begin;
            while (*end != '"')
                end += *end == '\\' ? 2 : 1;
            m_reached = begin - 1;
            m_compactBytes += end - begin + std::size(R"("":)") - 1;
            Value key = string({begin, end});
            m_members.push_back({std::move(key), value(field.value(), depth)});
        }
        return collect(m_members, opening, Value::Type::Object);
    }

    /// Elements gather on a shared stack, so that each container is allocated once, at its final size.
    template <class Element> Value collect(std::vector<Element> &stack, const Opening &opening, Value::Type type)
    {
        const size_t bracketsAndCommas = std::max<size_t>(stack.size() - opening.elements, 1) + 1;
        m_compactBytes += bracketsAndCommas;
        const size_t bytes = m_compactBytes - opening.compactBytes;

        Value container;
        container.m_type = type;
        std::shared_ptr<std::vector<Element>> elements;
        if (bytes >= smallestKeptSource && nextToken() == opening.text + bytes) {
            auto withSource = std::make_shared<Value::WithSource<Element>>();
            withSource->source = {m_text, opening.text};
            elements = std::move(withSource);
            container.m_size = static_cast<quint32>(bytes);
        } else {
            elements = std::make_shared<std::vector<Element>>();
        }
        elements->assign(std::make_move_iterator(stack.begin() + opening.elements),
                         std::make_move_iterator(stack.end()));
        stack.resize(opening.elements);
        container.m_data = std::move(elements);
        return container;
    }

    const char *nextToken()
    {
        const char *location = nullptr;
        return m_document.current_location().get(location) ? m_text->constEnd() : location;
    }

    Value scalar(std::string_view token)
    {
        const auto isSpace = [](char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; };
        while (!token.empty() && isSpace(token.front()))
            token.remove_prefix(1);
        while (!token.empty() && isSpace(token.back()))
            token.remove_suffix(1);
        m_reached = token.data();
        m_compactBytes += token.size();
        if (token.size() >= 2 && token.starts_with('"') && token.ends_with('"') && endsAtFirstQuote(token))
            return string(token.substr(1, token.size() - 2));
        if (spelling::isNumber(token))
            return slice(token, Value::Type::Number);
        if (token == "true" || token == "false")
            return token == "true";
        if (token == "null")
            return nullptr;
        throw Problem{Tr::tr("a value was expected")};
    }

    /// Inside a container a token is one string at most; at the root it is the whole text.
    bool endsAtFirstQuote(std::string_view token) const
    {
        if (m_insideContainer)
            return true;
        size_t end = 1;
        while (end < token.size() && token[end] != '"')
            end += token[end] == '\\' ? 2 : 1;
        return end == token.size() - 1;
    }

    Value string(std::string_view body) const
    {
        if (!spelling::hasValidEscapes(body))
            throw Problem{Tr::tr("a string has a backslash that starts no escape; write \\\\ for a backslash")};
        return slice(body, Value::Type::String);
    }

    Value slice(std::string_view token, Value::Type type) const
    {
        Value scalar;
        scalar.m_data = {m_text, token.data()};
        scalar.m_size = static_cast<quint32>(token.size());
        scalar.m_type = type;
        return scalar;
    }

    static constexpr size_t smallestKeptSource = 4096;
    /// A value can take thirty times the memory of its text, so a bound on bytes is not enough.
    static constexpr int maxValues = 20'000'000;

    std::shared_ptr<const QByteArray> m_text;
    ondemand::parser m_parser;
    ondemand::document m_document;
    size_t m_compactBytes = 0; ///< The size of all that has been read, without its white space.
    std::vector<Value> m_items;
    std::vector<Member> m_members;
    int m_values = 0;
    const char *m_reached = nullptr;
    bool m_insideContainer = false;
};

Result<Value> parse(QByteArray text)
{
    return Reader(std::move(text)).read();
}

Result<Value> parse(const QString &text)
{
    return parse(spelling::utf8WithEscapedSurrogates(text));
}

} // namespace mcpdesk::json

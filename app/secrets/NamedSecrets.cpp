#include "app/secrets/NamedSecrets.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>

namespace mcpdesk::secrets {
namespace {

using Text = std::string_view;

constexpr size_t longestName = 64;
/// From this length up, a value under a vague name such as `token` is taken for a credential.
constexpr size_t shortestCredential = 16;
/// How far from a `code` the other OAuth parameters are looked for.
constexpr size_t neighbourhood = 2048;

enum class Syntax { Json, Form };
enum class Secrecy { None, Always, IfLong, IfOAuthCode };

bool isNameByte(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '-';
}

Text nameBefore(Text text, size_t end)
{
    size_t begin = end;
    while (begin > 0 && end - begin < longestName && isNameByte(text[begin - 1]))
        --begin;
    return text.substr(begin, end - begin);
}

size_t backslashesBefore(Text text, size_t index)
{
    size_t count = 0;
    while (count < index && text[index - count - 1] == '\\')
        ++count;
    return count;
}

Secrecy secrecyOf(Text name, Syntax syntax)
{
    // Every name below has one of these endings, which spares most fields the comparisons.
    if (name.size() < 3 || Text("nNtTdDyYrReEsS").find(name.back()) == Text::npos)
        return Secrecy::None;
    std::array<char, longestName> buffer{};
    size_t size = 0;
    for (const char c : name) {
        if (c != '_' && c != '-')
            buffer[size++] = static_cast<char>(c | 0x20);
    }
    const Text plain(buffer.data(), size);
    static constexpr Text endings[] = {"accesstoken",  "refreshtoken",    "sessiontoken", "authtoken", "apitoken",
                                       "subjecttoken", "actortoken",      "secret",       "password",  "passwd",
                                       "passphrase",   "apikey",          "privatekey",   "secretkey", "codeverifier",
                                       "devicecode",   "clientassertion", "mcpsessionid"};
    if (plain == "idtoken" || std::ranges::any_of(endings, [plain](Text ending) { return plain.ends_with(ending); }))
        return Secrecy::Always;
    if (syntax == Syntax::Form && (plain == "token" || plain == "assertion" || plain == "sessionid"))
        return Secrecy::Always;
    if (plain == "token" || plain == "authorization" || plain == "cookie" || plain == "setcookie" ||
        name.ends_with("_TOKEN") || name.ends_with("_KEY") || (syntax == Syntax::Form && plain == "key"))
        return Secrecy::IfLong;
    return plain == "code" ? Secrecy::IfOAuthCode : Secrecy::None;
}

bool isOAuthCode(Text text, size_t begin, size_t end, Syntax syntax)
{
    const Text value = text.substr(begin, end - begin);
    const bool hasDigit = value.find_first_of("0123456789") != Text::npos;
    const bool hasLower = std::ranges::any_of(value, [](char c) { return c >= 'a' && c <= 'z'; });
    if (syntax == Syntax::Form && value.size() >= shortestCredential && hasDigit && hasLower)
        return true;
    // Error and country codes are short, or words in one case.
    const bool word = value.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == Text::npos ||
                      (!hasDigit && syntax == Syntax::Json && value.size() < shortestCredential) || value.size() < 6;
    if (word)
        return false;
    const size_t from = begin - std::min(begin, neighbourhood);
    const Text near = text.substr(from, end - from + neighbourhood);
    const auto has = [near](Text part) { return near.find(part) != Text::npos; };
    return syntax == Syntax::Json ? has("code_verifier") || has("redirect_uri")
                                  : has("state=") || has("iss=") || has("grant_type=") || has("callback?");
}

class Scanner {
public:
    explicit Scanner(Text text) : m_text(text) {}

    std::vector<Span> scan(const QByteArrayList &fieldNames) &&
    {
        for (const QByteArray &key : fieldNames)
            scanAt(Text(key.constData(), key.size()), &Scanner::chosenMember);
        scanAt(":", &Scanner::jsonMember);
        scanAt("=", &Scanner::formField);
        scanAt("://", &Scanner::urlPassword);
        scanAt("Bearer ", &Scanner::bearerToken);
        return std::move(m_spans);
    }

private:
    /// Each reader gets the place of its marker, and returns the last place that it has dealt with.
    void scanAt(Text marker, size_t (Scanner::*reader)(size_t))
    {
        for (size_t at = m_text.find(marker); at != Text::npos;)
            at = m_text.find(marker, (this->*reader)(at) + 1);
    }

    size_t firstOf(Text bytes, size_t from) const { return std::min(m_text.find_first_of(bytes, from), m_text.size()); }

    void add(size_t begin, size_t end)
    {
        if (end > begin)
            m_spans.push_back({static_cast<qsizetype>(begin), static_cast<qsizetype>(end)});
    }

    void addIfSecret(Secrecy secrecy, size_t begin, size_t end, Syntax syntax)
    {
        const Text value = m_text.substr(begin, end - begin);
        if (value.starts_with("${"))
            return; // A reference to a variable, not its value.
        if (secrecy == Secrecy::Always || (secrecy == Secrecy::IfLong && value.size() >= shortestCredential) ||
            (secrecy == Secrecy::IfOAuthCode && isOAuthCode(m_text, begin, end, syntax)))
            add(begin, end);
    }

    /// Each level of JSON inside a string turns n backslashes before a quote into 2n + 1.
    size_t stringEnd(size_t from, size_t escapes) const
    {
        for (size_t quote = m_text.find('"', from); quote != Text::npos; quote = m_text.find('"', quote + 1)) {
            const size_t count = backslashesBefore(m_text, quote);
            if (count % (2 * escapes + 2) != 2 * escapes + 1)
                return quote - std::min(count, escapes);
        }
        return m_text.size();
    }

    size_t jsonMember(size_t colon)
    {
        const size_t quote = colon == 0 ? Text::npos : m_text.find_last_not_of(' ', colon - 1);
        if (quote == Text::npos || m_text[quote] != '"')
            return colon;
        const size_t escapes = backslashesBefore(m_text, quote);
        const size_t opening = m_text.find_first_not_of(" \t\r\n", colon + 1);
        if (opening == Text::npos || opening + escapes >= m_text.size() || m_text[opening + escapes] != '"' ||
            backslashesBefore(m_text, opening + escapes) != escapes)
            return colon;
        const Secrecy secrecy = secrecyOf(nameBefore(m_text, quote - escapes), Syntax::Json);
        if (secrecy == Secrecy::None)
            return colon;
        const size_t begin = opening + escapes + 1;
        const size_t end = stringEnd(begin, escapes);
        const size_t known = m_spans.size();
        addIfSecret(secrecy, begin, end, Syntax::Json);
        return m_spans.size() > known ? end : colon;
    }

    /// The end of the array or object that opens at `begin`.
    size_t containerEnd(size_t begin) const
    {
        size_t at = begin;
        for (int depth = 1; depth > 0 && at < m_text.size();) {
            at = firstOf("\"[]{}", at + 1);
            if (at < m_text.size() && m_text[at] == '"')
                at = stringEnd(at + 1, 0);
            else if (at < m_text.size())
                depth += m_text[at] == '[' || m_text[at] == '{' ? 1 : -1;
        }
        return std::min(at + 1, m_text.size());
    }

    size_t chosenMember(size_t key)
    {
        const size_t colon = m_text.find_first_not_of(" \t\r\n", stringEnd(key + 1, 0) + 1);
        if (colon == Text::npos || m_text[colon] != ':' || backslashesBefore(m_text, key) > 0)
            return key;
        const size_t begin = m_text.find_first_not_of(" \t\r\n", colon + 1);
        if (begin == Text::npos || m_text.substr(begin).starts_with("null"))
            return key;
        if (m_text[begin] == '"') {
            add(begin + 1, stringEnd(begin + 1, 0));
            return begin;
        }
        const size_t end =
            m_text[begin] == '[' || m_text[begin] == '{' ? containerEnd(begin) : firstOf(",]} \r\n", begin);
        const Text value = m_text.substr(begin, end - begin);
        // A schema names the field too, and holds no value of it.
        const bool schema = value.starts_with('{') &&
                            (value.find("\"writeOnly\"") != Text::npos || value.find("\"format\"") != Text::npos);
        if (!schema && end > begin)
            m_spans.push_back({static_cast<qsizetype>(begin), static_cast<qsizetype>(end), true});
        return std::max(begin, end - 1);
    }

    size_t formField(size_t equals)
    {
        Text name = nameBefore(m_text, equals);
        if (name.starts_with("u0026"))
            name.remove_prefix(5); // An ampersand, as some servers escape it in JSON.
        const Secrecy secrecy = secrecyOf(name, Syntax::Form);
        if (secrecy == Secrecy::None)
            return equals;
        const size_t end = firstOf("&#\"'<>\\ \t\r\n", equals + 1);
        const size_t known = m_spans.size();
        addIfSecret(secrecy, equals + 1, end, Syntax::Form);
        return m_spans.size() > known || end - equals > neighbourhood ? end : equals;
    }

    size_t urlPassword(size_t separator)
    {
        const size_t begin = separator + 3;
        const Text authority = m_text.substr(begin, firstOf("/?#\"<>\\ \t\r\n", begin) - begin);
        const size_t colon = authority.find(':');
        const size_t at = authority.rfind('@');
        if (at != Text::npos && colon < at)
            add(begin + colon + 1, begin + at);
        return separator;
    }

    size_t bearerToken(size_t marker)
    {
        const size_t begin = marker + Text("Bearer ").size();
        const Text token = m_text.substr(begin, firstOf("&,;$\"'<>\\ \t\r\n", begin) - begin);
        if (token.size() >= shortestCredential && token.find_first_of("0123456789") != Text::npos)
            add(begin, begin + token.size());
        return marker;
    }

    Text m_text;
    std::vector<Span> m_spans;
};

} // namespace

std::vector<Span> findNamedSecrets(const QByteArray &text, const QByteArrayList &fieldNames)
{
    return Scanner(Text(text.constData(), text.size())).scan(fieldNames);
}

} // namespace mcpdesk::secrets

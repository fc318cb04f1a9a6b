#include "app/secrets/detector/Named.h"

#include "app/secrets/detector/Looks.h"
#include "app/secrets/detector/Values.h"

namespace mcpdesk::secrets::detector {
namespace {

/// How far from a value its name, or the other OAuth parameters, are looked for.
constexpr size_t pairReach = 120;
constexpr size_t oauthReach = 1024;
constexpr size_t widestPadding = 64;

/// The name in `"name": "DB_PASSWORD"`, `key="ApiKey"` or `<key>ApiKey</key>`, shortly before `end`.
Text pairNameBefore(Text text, size_t end)
{
    const size_t limit = end - std::min(end, pairReach);
    for (size_t at = end; at > limit && !isOneOf(text[at - 1], "{}[]"); --at) {
        const Character sign = characterBefore(text, at);
        if (!isOneOf(sign.value, ":=>"))
            continue;
        const Character quote = characterBefore(text, at - sign.size);
        const Range label = nameBefore(text, at - sign.size - (isQuote(quote.value) ? quote.size : 0));
        const bool isLabel = endsWithWord(label.in(text), "name") || endsWithWord(label.in(text), "key");
        if (!isLabel || characterBefore(text, label.begin).value == '/')
            continue;
        const size_t begin = skipWhile(text, at, [](char c) { return isBlank(c) || isQuote(c); }, widestPadding);
        const auto isPart = [](char c) { return isNameByte(c) || c == '/' || c == ':'; };
        return Range{begin, skipWhile(text, begin, isPart, pairReach)}.in(text);
    }
    return {};
}

bool isPairedSecret(Text text, size_t nameEnd, Value value)
{
    if (value.start.size() < 6 || (!hasDigitAndLetter(value.start) && !looksRandom(value.start)))
        return false;
    const Text name = pairNameBefore(text, nameEnd);
    const Role role = roleOf(name);
    if (value.place == Place::Field || value.place == Place::Member)
        value.place = Place::Quoted;
    return role != Role::Key && isSecret(role, name, value);
}

/// `code` and `token` are secrets among the other parameters of an OAuth exchange, whatever they look like.
bool isOAuthParameter(Text text, Text name, const Value &value)
{
    const bool inQuery = value.place == Place::Query;
    const bool isCode = name == "code" && (inQuery || value.place == Place::Field);
    const bool isToken = name == "token" && inQuery;
    if (!isCode && !isToken)
        return false;
    // Error and country codes are short, or in capitals.
    if ((name == "code" && (value.start.size() < 6 || !std::ranges::all_of(value.start, isTokenByte))) ||
        isStandIn(value.start))
        return false;
    const size_t from = value.range.begin - std::min(value.range.begin, oauthReach);
    const Text near = text.substr(from, value.range.end - from + oauthReach);
    if (name == "token")
        return contains(near, "token_type_hint=");
    if (!inQuery)
        return contains(near, "_verifier") || contains(near, "_uri");
    return contains(near, "state=") || contains(near, "iss=") || contains(near, "grant_type=") ||
           contains(near, "callback?");
}

Place unquotedPlace(Text text, Range name, size_t separator, size_t value)
{
    if (text[separator] != '=' || name.end != separator || value != separator + 1)
        return Place::Bare;
    const Character before = characterBefore(text, name.begin);
    if (isOneOf(before.value, "?&#") || text.substr(0, name.begin).ends_with("&amp;"))
        return Place::Query;
    const size_t end = skipWhile(text, value, isTokenByte, judgedValueBytes);
    const char after = characterAt(text, end).value;
    if (after == '&' && (before.size == 0 || isQuote(before.value)) && isLower(text[name.begin]))
        return Place::Query;
    const bool isVariable = std::ranges::none_of(name.in(text), isLower);
    const bool inConnectionString = before.value == ';' && isUpper(text[name.begin]);
    return isVariable || inConnectionString || name.in(text).starts_with("--") ? Place::Setting : Place::Bare;
}

/// The credentials after a scheme, as in `Bearer abc`.
Range credentialsAt(Text text, size_t begin)
{
    const Range scheme{begin, skipWhile(text, begin, [](char c) { return isAlnum(c) || c == '-'; }, 24)};
    if (scheme.empty() || !text.substr(scheme.end).starts_with(' '))
        return {};
    const Text token = Range{scheme.end + 1, skipWhile(text, scheme.end + 1, isTokenByte, judgedValueBytes)}.in(text);
    if (token.size() < 8 || isStandIn(token) || !(hasDigitAndLetter(token) || looksRandom(token)) ||
        !(isUpper(text[begin]) || isWord(scheme.in(text), "bearer") || isWord(scheme.in(text), "token")) ||
        token.starts_with("Credential="))
        return {};
    return {scheme.end + 1, skipWhile(text, scheme.end + 1, isTokenByte)};
}

/// Cookies with a random value, in `a=b; c=d`. Yields their end.
size_t findCookies(Text text, size_t at, std::vector<Range> &found)
{
    for (;;) {
        const size_t equals = skipWhile(text, at, isNameByte, widestPadding);
        if (equals == at || !text.substr(equals).starts_with('='))
            return at;
        const auto isValueByte = [](char c) { return isTokenByte(c) || c == ':' || c == '|'; };
        const Range value{equals + 1, skipWhile(text, equals + 1, isValueByte)};
        if (value.size() >= 16 && looksRandom(value.in(text).substr(0, judgedValueBytes)))
            found.push_back(value);
        if (!text.substr(value.end).starts_with(';'))
            return value.end;
        at = skipWhile(text, value.end + 1, isBlank, widestPadding);
    }
}

bool isFillerWord(Text word)
{
    static constexpr Text fillers[] = {"is",     "to",  "by",     "was",    "value",
                                       "string", "str", "equals", "--body", "--value"};
    return std::ranges::any_of(fillers, [word](Text filler) { return isWord(word, filler); });
}

/// The word before `end`, past a little punctuation. A line break is passed only after `:`, `=` or `>`.
Range wordBefore(Text text, size_t end)
{
    bool passedLine = false;
    bool passedSeparator = false;
    for (int count = 0; count < 32; ++count) {
        const Character before = characterBefore(text, end);
        if (isAlnum(before.value))
            return passedLine && !passedSeparator ? Range() : nameBefore(text, end);
        const bool startsOperator = isOneOf(before.value, ".?+") && isOneOf(text[end], "=?");
        if (!startsOperator && !isOneOf(before.value, " \t\n\"'`,(:=>|*&]-"))
            return {};
        passedSeparator = isOneOf(before.value, ":=>") || (passedSeparator && before.value != '\n');
        passedLine = passedLine || before.value == '\n';
        end -= before.size;
    }
    return {};
}

/// "API key", "public key" and "page token" are names of two words.
Role roleInProse(Text text, Range name)
{
    const Role role = roleOf(name.in(text));
    if ((role != Role::Key && role != Role::Token) || name.begin == 0 || text[name.begin - 1] != ' ')
        return role;
    const Role whole = roleOf(Range{nameBefore(text, name.begin - 1).begin, name.end}.in(text));
    return whole == Role::Token ? role : whole;
}

/// Words that are no secret's name, and yet announce one: a scheme, an option, the user after `-u`, a JWK's `d`.
bool isLabelOfToken(Text text, Range word, Text token)
{
    const Text name = word.in(text);
    const bool isMixed = std::ranges::any_of(token, isUpper) && std::ranges::any_of(token, isLower);
    if (name == "Basic" || (name.starts_with('-') && roleOf(name) == Role::Key) || (name == "-p" && isMixed))
        return true;
    if (name == "d")
        return isMixed && contains(text.substr(word.begin - std::min(word.begin, oauthReach), 2 * oauthReach), "kty");
    const Text before = text.substr(0, word.begin);
    return (before.ends_with(" -u ") || before.ends_with(" --user ")) && text.substr(word.end).starts_with(':');
}

/// As passwords that people choose do, and words such as "SHA-256" or "base64-encoded" do not.
bool endsInNumber(Text word)
{
    const size_t last = word.find_last_not_of("!#@$*?");
    return last != Text::npos && isDigit(word[last]) && !contains(word, "-");
}

/// As in .netrc's `login ada password`.
bool followsLogin(Text text, Range word)
{
    size_t at = word.begin;
    for (const bool inSpace : {true, false, true}) {
        for (Character before = characterBefore(text, at);
             before.size > 0 && isSpace(before.value) == inSpace && word.begin - at < pairReach;
             before = characterBefore(text, at))
            at -= before.size;
    }
    const Text label = nameBefore(text, at).in(text);
    return label == "login" || label == "machine" || label == "username" || label == "user";
}

/// Past what may stand between a separator and its value: Markdown's `**Name:** `, or the dash of `${NAME:-value}`.
size_t afterMarkup(Text text, Range name, size_t begin)
{
    if (text.substr(begin).starts_with("** "))
        return begin + 2;
    return text.substr(begin).starts_with('-') && text.substr(0, name.begin).ends_with("${") ? begin + 1 : begin;
}

} // namespace

size_t findAssigned(Text text, Range name, size_t separator, std::vector<Range> &found)
{
    const Role role = roleInProse(text, name);
    if (role == Role::None)
        return separator;
    const Character nameQuote = characterAt(text, name.end);
    const bool isMember = nameQuote.value == '"' && text[separator] == ':';
    size_t begin = separator + 1;
    const char second = begin < text.size() ? text[begin] : '\0';
    if (second == text[separator])
        return separator;
    begin += (second == '>' || second == '=') && !isMember ? 1 : 0;
    begin = afterMarkup(text, name, begin);
    begin = isMember ? skipWhile(text, begin, isSpace, widestPadding) : skipWhile(text, begin, isBlank, widestPadding);
    if (!isMember && begin > separator + 1)
        begin = afterLiteralPrefix(text, begin);
    const Character opening = characterAt(text, begin);
    const bool isString = isMember && opening.value == '"' && opening.backslashes == nameQuote.backslashes;
    if (!isString && (isMember ? !isQuote(opening.value) || opening.value == '"' : mayCloseString(text, begin)))
        return separator;

    const Place unquoted = unquotedPlace(text, name, separator, begin);
    Value value = readValue(text, begin, unquoted, judgedValueBytes);
    if (isString)
        value.place = opening.size == 1 ? Place::Field : Place::Member;
    if (role == Role::Cookie && contains(value.start, "="))
        return findCookies(text, value.range.begin, found);
    const bool mayHaveScheme = role == Role::Authorization || (role == Role::PairValue && value.start.starts_with('B'));
    if (const Range credentials = mayHaveScheme ? credentialsAt(text, value.range.begin) : Range();
        !credentials.empty() &&
        (role == Role::Authorization || roleOf(pairNameBefore(text, name.begin)) == Role::Authorization)) {
        found.push_back(credentials);
        return credentials.end;
    }
    // The body of a key block is masked by itself.
    if (value.start.starts_with("-----BEGIN"))
        return separator;
    if (role == Role::PairValue ? isPairedSecret(text, name.begin, value)
                                : isSecret(role, name.in(text), value) || isOAuthParameter(text, name.in(text), value))
        found.push_back(readValue(text, begin, unquoted, Text::npos).range);
    // Without this, each name in `key=key=key=...` would have the next 128 bytes read.
    const bool isEndless = value.range.begin == begin && value.range.size() >= judgedValueBytes;
    return isEndless ? begin + judgedValueBytes / 2 : separator;
}

Range passwordAfterWord(Text text, Range word)
{
    const Text name = word.in(text);
    const bool isStated = text.substr(word.end).starts_with(" is ");
    const size_t end = word.end + (isStated ? 3 : 0);
    if (!endsWithWord(name, "password") && !endsWithWord(name, "passwd"))
        return {};
    const Character quote = characterAt(text, end);
    const size_t comma = end + quote.size;
    const bool isArgument = isQuote(quote.value) && text.substr(comma).starts_with(',');
    const size_t begin =
        skipWhile(text, isArgument ? comma + 1 : end + (quote.value == '(' ? 1 : 0), isBlank, widestPadding);
    const char opening = characterAt(text, begin).value;
    if (begin == end || isOneOf(opening, ":=") || mayCloseString(text, begin) ||
        ((isArgument || quote.value == '(') && !isQuote(opening)))
        return {};
    const Value value = readValue(text, begin, Place::Bare, judgedValueBytes);
    const Text start = value.start;
    // In prose and in lists of names, any word may follow.
    const bool isMixed =
        std::ranges::any_of(start, isUpper) && std::ranges::any_of(start, isLower) && hasDigitAndLetter(start);
    const bool isTelling = name.starts_with('-') || followsLogin(text, word) ||
                           (start.size() >= 8 &&
                            (looksRandom(start) || (isMixed && isQuote(opening)) || (isStated && endsInNumber(start))));
    return isTelling && isSecret(Role::Password, name, value) ? readValue(text, begin, Place::Bare, Text::npos).range
                                                              : Range();
}

Range directiveValue(Text text, Range name)
{
    const size_t begin = skipWhile(text, name.end, isBlank, widestPadding);
    const char opening = characterAt(text, begin).value;
    if (begin == name.end || !(isAlnum(opening) || isQuote(opening)))
        return {};
    // A plain word in the middle of a line is prose.
    const Text word = name.in(text);
    const bool isOption = word.starts_with('-');
    const bool isPlainWord = std::ranges::all_of(word.substr(1), isLower) && word != "requirepass" && !isOption;
    if (isPlainWord && text.substr(0, name.begin).ends_with(' ') && !text.substr(0, name.begin).ends_with("  "))
        return {};
    const Value value = readValue(text, begin, Place::Bare, judgedValueBytes);
    const char after = characterAt(text, value.range.end).value;
    const bool endsDirective = isOption || isQuote(opening) || after == 0 || isOneOf(after, "\n;\"");
    if (!endsDirective || value.start.size() < 8 || !hasDigitAndLetter(value.start) || value.start.starts_with("0x"))
        return {};
    // A long run of words, unquoted, is an alias in code.
    if (!isQuote(opening) && value.start.size() > 16 && !looksRandom(value.start))
        return {};
    return secretValueAt(text, begin, roleOf(word), word, Place::Bare);
}

Range elementBefore(Text text, size_t slash)
{
    const size_t bracketEnd = slash + 1 - characterBefore(text, slash + 1).size;
    const Character bracket = characterBefore(text, bracketEnd);
    if (bracket.value != '<')
        return {};
    const size_t tagEnd = skipWhile(text, slash + 1, [](char c) { return isNameByte(c) || c == ':'; }, widestPadding);
    const Text tag = Range{slash + 1, tagEnd}.in(text);
    const Role role = tag == "string" || tag == "entry" ? Role::PairValue : roleOf(tag);
    if (role == Role::None)
        return {};
    Value value{.range = {bracketEnd - bracket.size, bracketEnd - bracket.size}, .place = Place::Quoted};
    for (Character before = characterBefore(text, value.range.begin); before.value != '>';
         before = characterBefore(text, value.range.begin)) {
        if (before.size == 0 || isSpace(before.value) || isOneOf(before.value, "<\"\\"))
            return {};
        value.range.begin -= before.size;
    }
    value.start = value.range.in(text).substr(0, judgedValueBytes);
    const bool secret =
        role == Role::PairValue ? isPairedSecret(text, value.range.begin, value) : isSecret(role, tag, value);
    return secret ? value.range : Range();
}

Range labelledTokenAt(Text text, size_t begin)
{
    // Most long runs are names in code, which have no digit and few capitals.
    const Text head = text.substr(begin, 24);
    if (std::ranges::none_of(head, isDigit) && std::ranges::count_if(head, isUpper) < 4)
        return {};
    Range word = wordBefore(text, begin);
    if (isFillerWord(word.in(text)))
        word = wordBefore(text, word.begin);
    const Text name = word.in(text);
    const Role role = isLabelOfToken(text, word, head) ? Role::Token : roleInProse(text, word);
    if (characterBefore(text, word.begin).value == '/' && text.substr(word.end).starts_with('>'))
        return {};
    if (!isRoleOfSecret(role))
        return {};
    const Text start = Range{begin, skipWhile(text, begin, isTokenByte, judgedValueBytes)}.in(text);
    const bool isBearer = name == "Bearer" && hasDigitAndLetter(start);
    if (start.size() < 16 || !(looksRandom(start) || isBearer) || isStandIn(start) || isLocation(start) ||
        start.starts_with("0x"))
        return {};
    if ((start.size() < 24 && !hasDigitAndLetter(start)) || text.substr(begin + start.size()).starts_with('('))
        return {};
    // A name with a value of its own, as in `--token-file=x`, is judged by itself.
    if (const size_t equals = start.find('=');
        equals != Text::npos && start.find_first_not_of("=.", equals) != Text::npos)
        return {};
    Range token{begin, skipWhile(text, begin, isTokenByte)};
    while (text[token.end - 1] == '.')
        --token.end;
    return token;
}

} // namespace mcpdesk::secrets::detector

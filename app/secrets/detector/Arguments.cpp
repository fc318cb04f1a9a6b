#include "app/secrets/detector/Arguments.h"

#include "app/secrets/detector/Looks.h"
#include "app/secrets/detector/Values.h"

namespace mcpdesk::secrets::detector {
namespace {

constexpr size_t longestCall = 320;
constexpr size_t longestTuple = 8192;
constexpr size_t widestIndent = 64;
constexpr size_t lastArgument = Text::npos;

struct Callee {
    Text ending;
    size_t argument; ///< Counted from 0.
    Role role = Role::Password;
};

// clang-format off
// The first that fits counts. Case is ignored.
constexpr Callee callees[] = {
    {"ftp_login", 2}, {"plainauth", 2}, {"connect", 2}, {"connection", 2}, {"mysqli", 2}, {"pdo", 2},
    {"sequelize", 2}, {"smbclient", 2}, {"secretcredential", 2}, {"create_user", 2}, {"create_superuser", 2},
    {"emailandpassword", lastArgument},
    {"auth", 1}, {"authenticate", 1}, {"authentication", 1}, {"authenticator", 1}, {"authenticationtoken", 1},
    {"basic", 1}, {"credential", 1}, {"credentials", 1}, {"login", 1}, {"logon", 1}, {"signin", 1}, {"sign_in", 1},
    {"credentialsprovider", 1}, {"bind_s", 1}, {"password", 1}, {"passwd", 1}, {"pw_set", 1}, {"wifi.begin", 1},
    {"sign", 1, Role::Token}, {"verify", 1, Role::Token}, {"hmac", 1, Role::Token}, {"jwt.encode", 1, Role::Token},
    {"jwt.decode", 1, Role::Token}, {"client", 1, Role::Token},
};
// clang-format on

/// By the last two letters of a callee: the letters that come before those, as bits.
constexpr std::array<unsigned, 1024> calleeEndings = [] {
    std::array<unsigned, 1024> bits{};
    for (const Callee &callee : callees) {
        const Text last = callee.ending.substr(callee.ending.size() - 3);
        bits[endingSlot(last[1], last[2])] |= 1U << (last[0] & 31);
    }
    return bits;
}();

/// Fills `items` with where each item of a list starts, and yields the place after the list, or 0 if it does not end
/// within `limit` bytes.
size_t splitList(Text text, size_t bracket, size_t limit, std::vector<size_t> &items)
{
    text = text.substr(0, bracket + limit);
    size_t at = skipWhile(text, bracket + 1, isSpace);
    items.assign(1, at);
    for (int depth = 1; at < text.size();) {
        const Character next = characterAt(text, at);
        if (isQuote(next.value)) {
            at = readValue(text, at, Place::Bare, limit).range.end;
            at += characterAt(text, at).size;
            continue;
        }
        at += next.size;
        depth += (isOneOf(next.value, "([{") ? 1 : 0) - (isOneOf(next.value, ")]}") ? 1 : 0);
        if (depth == 0)
            return at;
        if (depth == 1 && next.value == ',')
            items.push_back(skipWhile(text, at, isSpace));
    }
    return 0;
}

Range secretLiteralAt(Text text, size_t begin, Role role, Text name)
{
    begin = afterLiteralPrefix(text, begin);
    return isQuote(characterAt(text, begin).value) ? secretValueAt(text, begin, role, name, Place::Bare) : Range();
}

bool isColumnListByte(char c)
{
    return isNameByte(c) || isSpace(c) || isQuote(c) || c == ',';
}

/// The bracket of the first tuple, after `VALUES`, `"rows": [` or, where the names are the first row, a comma.
size_t firstTuple(Text text, size_t at)
{
    const auto isGap = [](char c) { return isSpace(c) || isOneOf(c, ",\":"); };
    const size_t word = skipWhile(text, at, isGap, widestIndent);
    const size_t wordEnd = skipWhile(text, word, isLetter, widestIndent);
    const Text between = Range{word, wordEnd}.in(text);
    at = skipWhile(text, wordEnd, isGap, widestIndent);
    if (between.empty() || !text.substr(at).starts_with('['))
        return isWord(between, "values") || text.substr(at).starts_with('[') ? at : text.size();
    return skipWhile(text, at + 1, isSpace, widestIndent);
}

} // namespace

Range secretArgumentAt(Text text, size_t bracket)
{
    // A tuple has its name before an equals sign.
    size_t end = bracket;
    while (end > 0 && bracket - end < 3 && (text[end - 1] == ' ' || text[end - 1] == '='))
        --end;
    if (end < 3 || ((calleeEndings[endingSlot(text[end - 2], text[end - 1])] >> (text[end - 3] & 31)) & 1U) == 0)
        return {};
    const Text name = nameBefore(text, end).in(text);
    const auto *callee =
        std::ranges::find_if(callees, [name](const Callee &c) { return endsWithWord(name, c.ending); });
    std::vector<size_t> items;
    if (callee == std::end(callees) || endsWithWord(name, "assign") ||
        splitList(text, bracket, longestCall, items) == 0)
        return {};
    const size_t index = callee->argument == lastArgument ? items.size() - 1 : callee->argument;
    if (index >= items.size())
        return {};
    return secretLiteralAt(text, items[index], callee->role, name);
}

Range onlyArgumentOf(Text text, Range name)
{
    if (!text.substr(name.end).starts_with('(') || roleOf(name.in(text)) != Role::Password)
        return {};
    const Range value = secretLiteralAt(text, name.end + 1, Role::Password, name.in(text));
    return text.substr(value.end + characterAt(text, value.end).size).starts_with(')') ? value : Range();
}

Range argumentAfterName(Text text, Range name)
{
    const Character closing = characterAt(text, name.end);
    if (!isQuote(closing.value))
        return {};
    const Text rest = text.substr(name.end + closing.size);
    // A browser test finds the field in one call, and fills it in the next.
    for (const Text typing : {").send_keys(", ").sendKeys(", ").SendKeys(", ").fill(", ").type("}) {
        if (rest.starts_with(')') && rest.starts_with(typing))
            return secretLiteralAt(text, name.end + closing.size + typing.size(), roleOf(name.in(text)), name.in(text));
    }
    if (!rest.starts_with(','))
        return {};
    // A selector, as in `#password`, names a field too.
    size_t begin = name.begin - (characterBefore(text, name.begin).value == '#' ? 1 : 0);
    const Character opening = characterBefore(text, begin);
    begin -= opening.size;
    begin -= characterBefore(text, begin).value == ' ' ? 1 : 0;
    // Elsewhere it may be one of a list of names.
    if (opening.value != closing.value || characterBefore(text, begin).value != '(')
        return {};
    const size_t value = skipWhile(text, name.end + closing.size + 1, isSpace, widestIndent);
    const Range secret = secretLiteralAt(text, value, roleOf(name.in(text)), name.in(text));
    return roleOf(secret.in(text)) == Role::None || looksRandom(secret.in(text)) ? secret : Range();
}

size_t findInTuples(Text text, Range name, size_t from, std::vector<Range> &found)
{
    const size_t after = skipWhile(text, name.end, [](char c) { return isQuote(c) || isSpace(c); }, widestIndent);
    if (!isOneOf(characterAt(text, after).value, ",)]"))
        return from;
    size_t end = skipWhile(text, after, isColumnListByte, longestTuple);
    if (!isOneOf(characterAt(text, end).value, ")]"))
        return end;
    size_t tuple = firstTuple(text, end + 1);
    if (!isOneOf(characterAt(text, tuple).value, "(["))
        return end;
    size_t begin = name.begin;
    while (begin > from && isColumnListByte(characterBefore(text, begin).value))
        begin -= characterBefore(text, begin).size;
    std::vector<size_t> items;
    if (begin == 0 || !isOneOf(text[begin - 1], "([") || splitList(text, begin - 1, end + 2 - begin, items) == 0)
        return end;
    std::vector<Text> columns;
    for (const size_t item : items) {
        const size_t first = skipWhile(text, item, isQuote);
        const auto isPart = [](char c) { return isNameByte(c) || c == ' '; };
        const Text column = Range{first, skipWhile(text, first, isPart)}.in(text);
        columns.push_back(column.substr(0, column.find_last_not_of(' ') + 1));
    }
    while (isOneOf(characterAt(text, tuple).value, "([")) {
        const size_t tupleEnd = splitList(text, tuple, longestTuple, items);
        if (tupleEnd == 0)
            return std::min(tuple + longestTuple, text.size());
        if (items.size() != columns.size())
            return tupleEnd;
        for (size_t column = 0; column < items.size(); ++column) {
            if (const Role role = roleOf(columns[column]); isRoleOfSecret(role))
                keepIn(found, secretLiteralAt(text, items[column], role, columns[column]));
        }
        end = tupleEnd;
        tuple = skipWhile(text, end, [](char c) { return isSpace(c) || c == ','; }, widestIndent);
    }
    return end;
}

size_t findInList(Text text, Range name, std::vector<Range> &found)
{
    const Text singular = name.in(text).substr(0, name.size() - 1);
    const Role role = roleOf(singular);
    size_t at = skipWhile(text, name.end, [](char c) { return isQuote(c) || c == ' '; }, widestIndent);
    // Lists of other tokens and keys are mostly lists of ids.
    if ((role != Role::Password && role != Role::Secret) || !isOneOf(characterAt(text, at).value, ":="))
        return name.end;
    at = skipWhile(text, at + characterAt(text, at).size, isSpace, widestIndent);
    if (text.substr(at).starts_with('[')) {
        std::vector<size_t> items;
        const size_t end = splitList(text, at, longestTuple, items);
        for (const size_t item : items)
            keepIn(found, secretLiteralAt(text, item, role, singular));
        return end > 0 ? end : at + longestTuple;
    }
    while (text.substr(at).starts_with("- ")) {
        const Range item = secretValueAt(text, at + 2, role, singular, Place::Bare);
        if (item.empty() || item.in(text).ends_with(':'))
            break;
        found.push_back(item);
        at = skipWhile(text, item.end, [](char c) { return isSpace(c) || isQuote(c); }, widestIndent);
    }
    return at;
}

} // namespace mcpdesk::secrets::detector

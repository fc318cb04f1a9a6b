#include "app/secrets/detector/Commands.h"

#include "app/secrets/detector/Values.h"

namespace mcpdesk::secrets::detector {
namespace {

constexpr size_t commandReach = 160;

struct PasswordOption {
    Text program;
    char letter;
};

// clang-format off
constexpr PasswordOption passwordOptions[] = {
    {"sshpass", 'p'}, {" login", 'p'}, {"mysql", 'p'}, {"mariadb", 'p'}, {"mongo", 'p'}, {"cqlsh", 'p'},
    {"cypher-shell", 'p'}, {"mosquitto_", 'P'}, {"sqlcmd", 'P'}, {"ipmitool", 'P'}, {"zip ", 'P'},
    {"redis-cli", 'a'}, {"ldap", 'w'}, {"curl", 'u'},
};
// clang-format on

/// A line that ends in a backslash goes on.
Range lineBefore(Text text, size_t end)
{
    size_t begin = end;
    while (begin > 0 && end - begin < commandReach) {
        const Character before = characterBefore(text, begin);
        const bool isContinued = before.size == 1 ? text.substr(0, begin - 1).ends_with('\\')
                                                  : (before.backslashes & (before.backslashes - 1)) != 0;
        if (before.value == '\n' && !isContinued)
            break;
        begin -= before.size;
    }
    return {begin, end};
}

/// The password after the last `lead` in the line before `end`.
Range passwordAfterLead(Text text, size_t end, Text lead)
{
    const Range line = lineBefore(text, end);
    const size_t at = line.in(text).rfind(lead);
    return at == Text::npos ? Range()
                            : secretValueAt(text, line.begin + at + lead.size(), Role::Password, {}, Place::Bare);
}

} // namespace

Range passwordAfterOption(Text text, size_t letter)
{
    const auto hasLetter = [&](const PasswordOption &option) { return option.letter == text[letter]; };
    if (std::ranges::none_of(passwordOptions, hasLetter))
        return {};
    const Text command = lineBefore(text, letter).in(text);
    const auto *option = std::ranges::find_if(
        passwordOptions, [&](const PasswordOption &o) { return hasLetter(o) && contains(command, o.program); });
    if (option == std::end(passwordOptions))
        return {};
    // The option belongs to another program if one was started in between.
    const Text between = command.substr(command.rfind(option->program));
    if (skipWhile(between, 0, [](char c) { return !isOneOf(c, "|;&"); }) < between.size())
        return {};
    size_t begin = skipWhile(text, letter + 1, isBlank, 2);
    // MySQL's password is joined to the option, and a word after a space is the database. Others need the space.
    if ((begin == letter + 1) != (option->program == "mysql" || option->program == "mariadb"))
        return {};
    if (option->letter == 'u') {
        begin = skipWhile(text, begin, [](char c) { return isNameByte(c) || isQuote(c) || c == '@'; }, commandReach);
        if (!text.substr(begin++).starts_with(':'))
            return {};
    }
    return secretValueAt(text, begin, Role::Password, {}, Place::Bare);
}

Range passwordAfterBy(Text text, size_t quote)
{
    const Text before = text.substr(quote - std::min<size_t>(quote, 48), std::min<size_t>(quote, 48));
    return endsWithWord(before, " by ") && containsWord(before, "identified ")
               ? secretValueAt(text, quote, Role::Password, {}, Place::Bare)
               : Range();
}

Range passwordBeforeOption(Text text, size_t letter)
{
    if (!text.substr(letter).starts_with("AsPlainText"))
        return {};
    const Range named = passwordAfterLead(text, letter, " -String ");
    return named.empty() ? passwordAfterLead(text, letter, "-SecureString ") : named;
}

Range passwordOfProgram(Text text, Range program)
{
    if (program.in(text) == "chpasswd")
        return passwordAfterLead(text, program.begin, ":");
    if (program.in(text) != "htpasswd" || !text.substr(program.end).starts_with(" -"))
        return {};
    const auto wordEnd = [text](size_t begin) {
        return skipWhile(text, begin, [](char c) { return !isSpace(c); }, commandReach);
    };
    size_t at = wordEnd(program.end + 1);
    const Text options = Range{program.end, at}.in(text);
    // With -n there is no file before the user.
    for (int words = contains(options, "n") ? 1 : 2; words > 0 && text.substr(at).starts_with(' '); --words)
        at = wordEnd(at + 1);
    return contains(options, "b") && text.substr(at).starts_with(' ')
               ? secretValueAt(text, at + 1, Role::Password, {}, Place::Bare)
               : Range();
}

Range defaultOfVariable(Text text, Range name)
{
    const Character quote = characterBefore(text, name.begin);
    if (quote.value != '"' || !text.substr(0, name.begin - quote.size).ends_with("variable "))
        return {};
    const Text block = text.substr(name.end, 2 * commandReach);
    const size_t word = block.substr(0, block.find('}')).find(" default ");
    if (word == Text::npos)
        return {};
    const size_t begin = skipWhile(text, name.end + word + 8, [](char c) { return isOneOf(c, " ="); }, commandReach);
    return secretValueAt(text, begin, roleOf(name.in(text)), name.in(text), Place::Bare);
}

} // namespace mcpdesk::secrets::detector

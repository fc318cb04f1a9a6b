#include "app/secrets/detector/Names.h"

#include <bit>
#include <cstdint>
#include <span>

namespace mcpdesk::secrets::detector {
namespace {

struct Ending {
    Text letters;
    Role role;
    bool wholeWord = false; ///< Other words end in these letters.
};

// The first that fits counts. Separators and case are ignored.
constexpr Ending roleEndings[] = {
    {"password", Role::Password},
    {"passwd", Role::Password},
    {"passphrase", Role::Password},
    {"passcode", Role::ShortPassword},
    {"requirepass", Role::ShortPassword},
    {"storepass", Role::ShortPassword},
    {"keypass", Role::ShortPassword},
    {"pgpass", Role::ShortPassword},
    {"dbpass", Role::ShortPassword},
    {"sshpass", Role::ShortPassword},
    {"pass", Role::ShortPassword, true},
    {"pwd", Role::ShortPassword},
    {"pw", Role::ShortPassword, true},
    {"psk", Role::ShortPassword, true},
    {"bindpw", Role::ShortPassword},
    {"rootpw", Role::ShortPassword},
    {"identified", Role::ShortPassword},
    {"accesstoken", Role::Secret},
    {"refreshtoken", Role::Secret},
    {"sessiontoken", Role::Secret},
    {"authtoken", Role::Secret},
    {"apitoken", Role::Secret},
    {"subjecttoken", Role::Secret},
    {"actortoken", Role::Secret},
    {"idtoken", Role::Secret, true},
    {"clientsecret", Role::Secret},
    {"apisecret", Role::Secret},
    {"appsecret", Role::Secret},
    {"secretstring", Role::Secret},
    {"apikey", Role::Secret},
    {"privatekey", Role::Secret},
    {"secretkey", Role::Secret},
    {"secretaccesskey", Role::Secret},
    {"codeverifier", Role::Secret},
    {"devicecode", Role::Secret},
    {"clientassertion", Role::Secret},
    {"mcpsessionid", Role::Secret},
    {"authorization", Role::Authorization},
    {"cookie", Role::Cookie},
    {"token", Role::Token},
    {"secret", Role::Token},
    {"credential", Role::Token},
    {"credentials", Role::Token},
    {"dockerconfigjson", Role::Token},
    {"bearer", Role::Token},
    {"jwt", Role::Token},
    {"auth", Role::Token, true},
    {"pat", Role::Token, true},
    {"salt", Role::Token, true},
    {"accesskey", Role::Token},
    {"authkey", Role::Token},
    {"masterkey", Role::Token},
    {"privkey", Role::Token},
    {"key", Role::Key, true},
    {"signature", Role::InUrl},
    {"sig", Role::InUrl, true},
    {"ticket", Role::InUrl},
    {"assertion", Role::InUrl},
    {"sessionid", Role::InUrl},
    {"code", Role::Code, true},
    {"value", Role::PairValue, true},
};

/// For each letter, the places in `roleEndings` of those that end in it, as bits.
constexpr std::array<uint64_t, 32> endingsByLastLetter = [] {
    static_assert(std::size(roleEndings) <= 64);
    std::array<uint64_t, 32> bits{};
    for (size_t index = 0; index < std::size(roleEndings); ++index)
        bits[roleEndings[index].letters.back() & 31] |= uint64_t{1} << index;
    return bits;
}();

/// Words after a name that do not change its role, as in SECRET_KEY_BASE and client-key-data.
constexpr Text qualifiers[] = {"base", "data", "value", "prod", "production", "dev",         "staging",
                               "live", "test", "hex",   "str",  "plain",      "confirmation"};

/// Words before `token` that make it a place in a list, or an id.
constexpr Text plainTokens[] = {
    "page",     "paging", "pagination", "next",       "prev",     "previous", "continuation", "continue",  "cursor",
    "progress", "sync",   "resume",     "resumption", "skip",     "delta",    "idempotency",  "request",   "forward",
    "backward", "start",  "starting",   "change",     "sequence", "cancel",   "cancellation", "publickey", "lock"};

/// Words before `key` that make it an id, or public.
constexpr Text plainKeys[] = {"public", "pub",     "publishable", "site",   "idempotency", "cache",     "partition",
                              "row",    "sort",    "foreign",     "object", "file",        "s3",        "project",
                              "issue",  "routing", "dedup",       "host",   "gpg",         "websocket", "start",
                              "next",   "page",    "item",        "parent", "unique",      "component", "node"};

constexpr Text plainSettings[] = {"id",       "ids", "name",    "hostname", "domain", "url",    "uri",
                                  "endpoint", "dir", "path",    "file",     "root",   "region", "database",
                                  "bucket",   "arn", "version", "sha",      "commit", "ref",    "model"};

constexpr Text owners[] = {"user",         "project",   "tenant", "account", "org",
                           "organization", "workspace", "team",   "company", "subscription"};

constexpr bool isNameSeparator(char c)
{
    return !isAlnum(c);
}

Text withoutEndSeparators(Text name)
{
    while (!name.empty() && isNameSeparator(name.back()))
        name.remove_suffix(1);
    return name;
}

/// Where `letters` start, if `name` ends in them.
size_t startOfEnding(Text name, Text letters, bool wholeWord)
{
    size_t begin = name.size();
    for (size_t left = letters.size(); left > 0; --begin) {
        if (begin == 0)
            return Text::npos;
        if (lowered(name[begin - 1]) == letters[left - 1])
            --left;
        else if (!isNameSeparator(name[begin - 1]))
            return Text::npos;
    }
    const bool startsWord = begin == 0 || !isLetter(name[begin - 1]) ||
                            (isUpper(name[begin]) && (isLower(name[begin - 1]) || isLower(name[begin + 1])));
    return startsWord || !wholeWord ? begin : Text::npos;
}

bool endsInOneOf(Text name, std::span<const Text> words, bool wholeWord)
{
    return std::ranges::any_of(words, [=](Text word) { return startOfEnding(name, word, wholeWord) != Text::npos; });
}

Role roleByEnding(Text name)
{
    for (uint64_t left = name.empty() ? 0 : endingsByLastLetter[name.back() & 31]; left != 0; left &= left - 1) {
        const Ending &ending = roleEndings[std::countr_zero(left)];
        const size_t begin = startOfEnding(name, ending.letters, ending.wholeWord);
        if (begin == Text::npos)
            continue;
        const Text before = withoutEndSeparators(name.substr(0, begin));
        if (before.empty())
            return ending.role;
        if (ending.letters == "token" && endsInOneOf(before, plainTokens, true))
            return Role::None;
        if (ending.role == Role::Key)
            return endsInOneOf(before, plainKeys, true) ? Role::None : Role::Token;
        return ending.role == Role::Code ? Role::None : ending.role;
    }
    return Role::None;
}

constexpr std::array<unsigned, 1024> listNameEndings()
{
    std::array<unsigned, 1024> bits{};
    const auto add = [&bits](Text word) {
        const size_t size = word.size();
        bits[endingSlot(word[size - 2], word[size - 1])] |= size > 2 ? 1U << (word[size - 3] & 31) : ~0U;
    };
    for (const Ending &ending : roleEndings)
        add(ending.letters);
    std::ranges::for_each(qualifiers, add);
    return bits;
}

} // namespace

constinit const std::array<unsigned, 1024> nameEndings = listNameEndings();

Role roleOf(Text name)
{
    if (!mayHaveRole(name))
        return Role::None;
    while (!isLetter(name.back()))
        name.remove_suffix(1);
    for (const Text qualifier : qualifiers) {
        const size_t begin =
            qualifier.back() == lowered(name.back()) ? startOfEnding(name, qualifier, true) : Text::npos;
        if (begin == Text::npos)
            continue;
        // `keyValue` and `tokenData` are more often a pair or a record than a secret.
        const Role role = roleByEnding(withoutEndSeparators(name.substr(0, begin)));
        if (role == Role::Password || role == Role::Secret || role == Role::Token)
            return role;
    }
    return roleByEnding(name);
}

bool namesOwner(Text name)
{
    return endsInOneOf(name, owners, true);
}

bool namesPlainSetting(Text name)
{
    return endsInOneOf(name, plainSettings, true) || endsWithWord(name, "host") ||
           (endsWithWord(name, "key") &&
            endsInOneOf(withoutEndSeparators(name.substr(0, name.size() - 3)), plainKeys, true));
}

} // namespace mcpdesk::secrets::detector

#pragma once

#include "app/secrets/detector/Text.h"

#include <array>

namespace mcpdesk::secrets::detector {

/// What a name says of the value under it.
enum class Role {
    None,
    Password,      ///< `password`, `passphrase`: a person may have chosen it.
    ShortPassword, ///< `pass`, `pwd`: the same, but the name has other meanings too.
    Secret,        ///< `api_key`, `client_secret`, `access_token`: nothing else goes by this name.
    Token,         ///< `token`, `secret`, `MAPS_KEY`: a secret if it looks like one.
    Key,           ///< `key`: most often an id.
    InUrl,         ///< `sig`, `ticket`, `sessionId`: a secret as a parameter only.
    Code,          ///< `code`: a secret in an OAuth exchange.
    Authorization, ///< Its value may start with a scheme.
    Cookie,
    PairValue, ///< `value`: the name that counts is beside it.
};

Role roleOf(Text name);

/// Whether the role tells of a secret wherever the name stands.
constexpr bool isRoleOfSecret(Role role)
{
    return role == Role::Password || role == Role::ShortPassword || role == Role::Secret || role == Role::Token;
}

/// Whether the last word of a name tells of a plain setting, as in PGHOST, TENANT_ID or PASSWORD_FILE.
bool namesPlainSetting(Text name);
/// Whether it tells of a tenant, project or the like, which a UUID identifies.
bool namesOwner(Text name);

/// By the last two letters of a name with a role: the letters that come before those, as bits.
extern const std::array<unsigned, 1024> nameEndings;

constexpr size_t endingSlot(char before, char last)
{
    return (before & 31U) * 32 + (last & 31U);
}

/// A quick test that most names without a role fail. `text` ends in the name.
[[gnu::always_inline]] inline bool mayHaveRole(Text text)
{
    size_t end = text.size();
    // As in API_KEY_2.
    for (int count = 0; count < 3 && end > 0 && (isDigit(text[end - 1]) || text[end - 1] == '_'); ++count)
        --end;
    if (end < 2 || !isLetter(text[end - 1]))
        return false;
    const size_t third = end - std::min<size_t>(end, end > 3 && (text[end - 3] == '_' || text[end - 3] == '-') ? 4 : 3);
    return ((nameEndings[endingSlot(text[end - 2], text[end - 1])] >> (text[third] & 31)) & 1U) != 0;
}

} // namespace mcpdesk::secrets::detector

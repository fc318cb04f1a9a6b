#include "app/secrets/detector/Formats.h"

#include "app/secrets/Span.h"
#include "app/secrets/detector/Looks.h"

#include <array>
#include <functional>

namespace mcpdesk::secrets::detector {
namespace {

/// Only so much of a key is looked at to judge it.
constexpr size_t judgedKeyBytes = 96;
constexpr size_t longestUserInfo = 256;

struct Prefix {
    Text start;
    size_t shortestRest = 20;
    bool isBase64 = false; ///< It may hold `+` and `/`.
};

// clang-format off
// Keys that vendors mean to be public, such as Stripe's pk_live_, are not here.
constexpr Prefix vendorPrefixes[] = {
    {"ghp_", 16}, {"gho_"}, {"ghu_"}, {"ghs_"}, {"ghr_"}, {"github_pat_"},          // GitHub
    {"glpat-"}, {"gldt-"}, {"glrt-"}, {"glptt-"}, {"glcbt-"}, {"gloas-"},           // GitLab
    {"sk-"},                                                                        // OpenAI, Anthropic, OpenRouter
    {"sk_", 16}, {"rk_live_", 16}, {"rk_test_", 16}, {"whsec_", 16, true},                    // Stripe, Clerk, Svix
    {"xoxb-"}, {"xoxp-"}, {"xoxa-"}, {"xoxr-"}, {"xoxs-"}, {"xoxc-"}, {"xoxe"}, {"xapp-"}, // Slack
    {"AIza", 35}, {"GOCSPX-"}, {"ya29."},                                           // Google
    {"npm_", 36}, {"pypi-", 50}, {"rubygems_", 48}, {"dckr_pat_"}, {"dckr_oat_"},   // package registries
    {"hf_", 30}, {"r8_", 30}, {"gsk_", 40}, {"xai-", 40}, {"pplx-", 40}, {"nvapi-", 40}, // hosts of models
    {"lsv2_"}, {"pcsk_"}, {"tvly-"},                                                // LangSmith, Pinecone, Tavily
    {"SG.", 60}, {"xkeysib-"}, {"re_", 30},                                         // SendGrid, Brevo, Resend
    {"shpat_"}, {"shpca_"}, {"shppa_"}, {"shpss_"}, {"sq0atp-"}, {"sq0csp-"},       // Shopify, Square
    {"dop_v1_"}, {"doo_v1_"}, {"dor_v1_"}, {"HRKU-"}, {"nfp_"}, {"fo1_"}, {"fm2_", 8, true}, // DigitalOcean, Heroku, Netlify, Fly
    {"hvs."}, {"hvb."}, {"hvr."}, {"dp.st."}, {"dp.pt."}, {"dp.sa."}, {"dp.ct."}, {"ops_eyJ"}, // GrantStore, Doppler, 1Password
    {"sbp_"}, {"sb_secret_"}, {"pscale_pw_"}, {"pscale_tkn_"}, {"dapi", 32},        // Supabase, PlanetScale, Databricks
    {"sntrys_", 20, true}, {"sntryu_"}, {"glsa_"}, {"glc_", 20, true}, {"NRAK-"}, {"phx_", 40},         // Sentry, Grafana, New Relic, PostHog
    {"ntn_", 40}, {"secret_", 43}, {"lin_api_"}, {"lin_oauth_"}, {"figd_"},         // Notion, Linear, Figma
    {"ATATT3"}, {"pat-na1-"}, {"pat-eu1-"}, {"PMAK-"}, {"CCIPAT_"},                 // Atlassian, HubSpot, Postman, CircleCI
    {"pat", 78},                                                                    // Airtable
    {"tskey-"}, {"pul-", 40}, {"AGE-SECRET-KEY-1"},                                 // Tailscale, Pulumi, age
    // The first line of a PKCS #8, RSA and EC private key, in base64 once more.
    {"LS0tLS1CRUdJTiBQUklWQVRF", 16, true}, {"LS0tLS1CRUdJTiBSU0EgUFJJVkFURS", 16, true},
    {"LS0tLS1CRUdJTiBFQyBQUklWQVRF", 16, true},
};
// clang-format on

constexpr Text webhookHosts[] = {"hooks.slack.com", "discord.com", "discordapp.com", "webhook.office.com",
                                 "hooks.zapier.com"};

/// For each first byte of a prefix, its second bytes as bits.
constexpr std::array<unsigned, 128> prefixStarts = [] {
    std::array<unsigned, 128> bits{};
    for (const Prefix &prefix : vendorPrefixes)
        bits[prefix.start[0]] |= 1U << (prefix.start[1] & 31);
    return bits;
}();

bool mayStartPrefix(Text text)
{
    return ((prefixStarts[text[0] & 127] >> (text[1] & 31)) & 1U) != 0;
}

bool isBase64UrlByte(char c)
{
    return isAlnum(c) || c == '_' || c == '-';
}

size_t keyEnd(Text text, size_t begin, bool isBase64, size_t limit)
{
    return skipWhile(
        text, begin, [isBase64](char c) { return isNameByte(c) || c == '=' || (isBase64 && isBase64Byte(c)); }, limit);
}

/// A full stop after a key ends the sentence.
Range wholeKey(Text text, size_t begin, bool isBase64)
{
    size_t end = keyEnd(text, begin, isBase64, Text::npos);
    while (text[end - 1] == '.')
        --end;
    return {begin, end};
}

Range jwtAt(Text text, size_t begin)
{
    const size_t header = skipWhile(text, begin, isBase64UrlByte);
    if (!text.substr(header).starts_with('.'))
        return {};
    const size_t payload = skipWhile(text, header + 1, isBase64UrlByte);
    if (!text.substr(payload).starts_with('.') || skipWhile(text, payload + 1, isBase64UrlByte, 16) < payload + 8)
        return {};
    return wholeKey(text, begin, false);
}

bool hasLongPieceWithDigit(Text key)
{
    size_t size = 0;
    bool hasDigit = false;
    return std::ranges::any_of(key, [&](char c) {
        size = isAlnum(c) ? size + 1 : 0;
        hasDigit = size > 0 && (hasDigit || isDigit(c));
        return hasDigit && size >= 16;
    });
}

/// As in OpenSSL's sk_X509_NAME_num.
bool isSnakeCase(Text key)
{
    size_t size = 0;
    return std::ranges::none_of(key, [&size](char c) { return (size = c == '_' ? 0 : size + 1) >= 12; });
}

bool isAwsKeyId(Text key)
{
    return key.size() == 20 && std::ranges::all_of(key, [](char c) { return isUpper(c) || isDigit(c); }) &&
           !key.ends_with("EXAMPLE") && !contains(key, "XXXXX");
}

Range webhookKeys(Text text, size_t path)
{
    Range keys;
    const auto isSegmentByte = [](char c) { return isNameByte(c) || c == '@'; };
    for (int count = 0; count < 6 && characterAt(text, path).value == '/'; ++count) {
        const size_t begin = path + characterAt(text, path).size;
        path = skipWhile(text, begin, isSegmentByte, longestUserInfo);
        const Text segment = Range{begin, path}.in(text);
        if (segment.size() >= 16 && looksRandom(segment))
            keys = {keys.empty() ? begin : keys.begin, path};
    }
    return keys;
}

bool endsUserInfo(char c)
{
    return isSpace(c) || isOneOf(c, "\"'`<>\\");
}

Range urlPasswordAt(Text text, size_t begin)
{
    const Text rest = Range{begin, skipWhile(text, begin, std::not_fn(endsUserInfo), longestUserInfo)}.in(text);
    const size_t hostEnd = rest.find_first_of("/?#,;\\");
    size_t at = rest.substr(0, hostEnd).rfind('@');
    // People leave `/` and `#` in a password as they are. After digits alone, those end a port.
    if (at == Text::npos && rest.find_first_not_of("0123456789") < hostEnd)
        at = rest.find('@');
    if (at == Text::npos || rest.substr(at).starts_with("@sha256:"))
        return {};
    const Text password = rest.substr(0, at);
    return password.size() < 2 || isStandIn(password) || contains(password, "://") ? Range() : Range{begin, begin + at};
}

} // namespace

Range vendorKeyAt(Text text, size_t begin)
{
    const Text rest = text.substr(begin);
    // Most runs fail this quick test of the forms below.
    if (rest.size() < 20 || (rest[0] != 'A' && rest[2] != 'J' && !mayStartPrefix(rest)))
        return {};
    if (rest.starts_with("eyJ"))
        return jwtAt(text, begin);
    const auto judged = [text](size_t from, bool isBase64 = false) {
        return Range{from, keyEnd(text, from, isBase64, judgedKeyBytes)}.in(text);
    };
    if (rest.starts_with("AKIA") || rest.starts_with("ASIA"))
        return isAwsKeyId(rest.substr(0, skipWhile(rest, 0, isAlnum, judgedKeyBytes))) ? Range{begin, begin + 20}
                                                                                       : Range();
    // A Telegram bot's token follows the bot's number.
    if (rest.starts_with("AA") && begin > 1 && text[begin - 1] == ':' && isDigit(text[begin - 2]))
        return judged(begin).size() >= 34 && looksRandom(judged(begin)) ? wholeKey(text, begin, false) : Range();
    if (!mayStartPrefix(rest))
        return {};
    for (const Prefix &prefix : vendorPrefixes) {
        if (rest.front() != prefix.start.front() || !rest.starts_with(prefix.start))
            continue;
        // Within base64, letters alone would be met by chance.
        if (begin > 0 && isOneOf(text[begin - 1], "+/") && std::ranges::all_of(prefix.start, isAlnum))
            return {};
        const Text key = judged(begin + prefix.start.size(), prefix.isBase64);
        const bool fits =
            key.size() >= prefix.shortestRest && !containsWord(key, "xxxxx") &&
            ((looksRandom(key) && !isSnakeCase(key)) || (prefix.start.size() > 3 && hasLongPieceWithDigit(key)));
        if (fits)
            return wholeKey(text, begin, prefix.isBase64);
    }
    return {};
}

void findKeyBlock(Text text, size_t begin, std::vector<Range> &found)
{
    const Text header = text.substr(begin, 48);
    const size_t label = header.find("PRIVATE KEY");
    if (!header.starts_with("BEGIN ") || label == Text::npos)
        return;
    // Lines may be quoted, numbered or indented, and an encrypted key has headers before its first.
    constexpr size_t widestFirstGap = 200;
    constexpr size_t widestGap = 48;
    constexpr size_t shortestLine = 32;
    Range body;
    size_t at = begin + label;
    for (size_t limit = at + widestFirstGap; at < std::min(limit, text.size());) {
        const Range line{at, skipWhile(text, at, isBase64Byte)};
        if (line.empty()) {
            const Text rest = text.substr(at);
            if (rest.starts_with("-END") || rest.starts_with("-BEGIN") || rest.starts_with(mask))
                break;
            at += characterAt(text, at).size;
            continue;
        }
        at = line.end;
        const Text letters = line.in(text).substr(0, judgedKeyBytes);
        const bool goesOn = !body.empty() && skipWhile(text, body.end, isSpace) == line.begin;
        const bool isLast = !body.empty() && (at == text.size() || contains(text.substr(at, widestGap), "-----END")) &&
                            std::ranges::any_of(letters, [](char c) { return c == '=' || (isUpper(c) && c != 'E'); });
        const bool isFull = line.size() >= shortestLine &&
                            std::ranges::any_of(letters, [](char c) { return isLower(c) && c != 'e'; }) &&
                            text[line.begin - 1] != ',' && (goesOn || looksRandom(letters) || line.size() >= 64);
        if (!isFull && !isLast)
            continue;
        if (!goesOn && !body.empty())
            found.push_back(body);
        body = {goesOn ? body.begin : line.begin, line.end};
        limit = at + widestGap;
    }
    if (!body.empty())
        found.push_back(body);
}

void findInUrl(Text text, size_t colon, std::vector<Range> &found)
{
    size_t begin = colon + 1;
    for (int slashes = 0; slashes < 2; ++slashes) {
        const Character slash = characterAt(text, begin);
        if (slash.value != '/')
            return;
        begin += slash.size;
    }
    const auto isUserByte = [](char c) {
        return isNameByte(c) || c == '%' || c == '+' || c == '$' || c == '{' || c == '}';
    };
    const Range first{begin, skipWhile(text, begin, isUserByte, longestUserInfo)};
    const Text user = first.in(text);
    const char next = characterAt(text, first.end).value;
    const size_t after = first.end + characterAt(text, first.end).size;
    if (next == '/') {
        if (std::ranges::any_of(webhookHosts, [user](Text host) { return user.ends_with(host); }))
            keepIn(found, webhookKeys(text, first.end));
        return;
    }
    const Range password = next == ':' ? urlPasswordAt(text, after) : Range();
    const bool isUser = next == '@' || (next == ':' && (!password.empty() || text.substr(after).starts_with('@')));
    if (isUser && user.size() >= 20 && looksRandom(user) && !isUuid(user))
        keepIn(found, first);
    keepIn(found, password);
    // A user may be named by an e-mail address, or as user@server.
    if (const size_t host = next == '@' ? skipWhile(text, after, isNameByte, longestUserInfo) : 0;
        host > 0 && text.substr(host).starts_with(':'))
        keepIn(found, urlPasswordAt(text, host + 1));
}

Range dsnPasswordBefore(Text text, size_t at)
{
    if (!text.substr(at).starts_with("@tcp(") && !text.substr(at).starts_with("@unix("))
        return {};
    size_t begin = at;
    for (size_t from = at; from > 0 && at - from < judgedKeyBytes && !endsUserInfo(text[from - 1]); --from) {
        if (text[from - 1] == ':' && !text.substr(from).starts_with("//"))
            begin = from;
    }
    const Range password{begin, at};
    return isStandIn(password.in(text)) ? Range() : password;
}

} // namespace mcpdesk::secrets::detector

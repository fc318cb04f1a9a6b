#include "app/net/Challenge.h"

#include "tests/fuzz/targets/Target.h"

namespace mcpdesk::fuzz {
namespace {

QByteArray quotedParameter(QByteArray value)
{
    return '"' + value.replace('\\', "\\\\").replace('"', "\\\"") + '"';
}

QByteArray challengeHeader(const QList<net::Challenge> &challenges)
{
    // Reading drops one byte-order mark, so each value is given one.
    QByteArrayList parts;
    for (const net::Challenge &challenge : challenges) {
        parts += challenge.scheme.toLatin1();
        for (const auto &[name, value] : challenge.parameters.asKeyValueRange())
            parts += name.toLatin1() + '=' + quotedParameter("\xEF\xBB\xBF" + value.toUtf8());
    }
    return parts.join(", ");
}

void runChallenge(const QByteArray &input)
{
    const QList<net::Challenge> challenges = net::parseChallenges(input);
    for (const net::Challenge &challenge : challenges)
        require(!challenge.scheme.isEmpty() && challenge.scheme == challenge.scheme.toLower(), "a scheme is a word");
    require(net::parseChallenges(challengeHeader(challenges)) == challenges, "challenges are read back as written");

    const QList<net::Challenge> carrier{{"bearer", {{"realm", QString::fromUtf8(input)}, {"scope", "s"}}}};
    require(net::parseChallenges("Bearer realm=" + quotedParameter(input) + ", scope=s") == carrier,
            "quoted text stays one value");

    const net::Challenge first = net::parseChallenges("Bearer scope=\"s\", " + input).value(0);
    require(first.scheme == u"bearer" && first.parameters["scope"] == u"s", "what follows changes no parameter");
}

} // namespace

const Target challengeTarget{runChallenge};

} // namespace mcpdesk::fuzz

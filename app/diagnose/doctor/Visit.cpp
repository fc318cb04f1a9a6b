#include "app/diagnose/doctor/Visit.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"

namespace mcpdesk::diagnose {

void Visit::report(Finding finding)
{
    finding.cause = desk.redactor().redact(finding.cause);
    finding.fix = desk.redactor().redact(finding.fix);
    if (finding.rule.isEmpty())
        finding.rule = check.rule;
    if (finding.exchange == 0)
        finding.exchange = check.exchange;
    check.exchange = finding.exchange;
    // The most severe stays first.
    check.findings.insert(finding.health > check.health ? 0 : check.findings.size(), finding);
    check.health = std::max(check.health, finding.health);
}

void Visit::warn(Finding finding)
{
    finding.health = Health::Warning;
    report(std::move(finding));
}

void Visit::warnOf(const net::SeenFault &fault)
{
    if (!hasFound(fault.entry().id))
        warn(findingOf(fault));
}

bool Visit::hasFound(const QString &id) const
{
    const auto holds = [&id](const Check &it) { return std::ranges::count(it.findings, id, &Finding::id) > 0; };
    return holds(check) || std::ranges::any_of(diagnosis.checks, holds);
}

void Visit::pass(const QString &detail)
{
    check.health = std::max(check.health, Health::Pass);
    skip(detail);
}

void Visit::skip(const QString &reason)
{
    check.detail = desk.redactor().redact(reason);
    end();
}

void Visit::fail(const Finding &finding)
{
    report(finding);
    end();
}

void Visit::fail(const char *id, const Error &error, const QString &fix)
{
    fail({.id = id, .cause = error.cause, .fix = fix.isEmpty() ? error.advice : fix, .exchange = error.exchange});
}

void Visit::end()
{
    // Two events of one step may both be on their way.
    if (!std::exchange(underWay, false))
        return;
    for (const net::SeenFault &fault : session ? session->faults() : QList<net::SeenFault>())
        warnOf(fault);
    check.durationMs = clock.elapsed();
    diagnosis.checks += check;
    prompt.reset();
    ended();
}

std::chrono::milliseconds Visit::patience() const
{
    using namespace std::chrono_literals;
    return server.timeout.value_or(0ms) > 0ms ? *server.timeout : 15s;
}

bool Visit::hasFailed(Step first, Step last) const
{
    return std::ranges::any_of(diagnosis.checks, [=](const Check &it) {
        return it.health == Health::Failure && it.step >= first && it.step <= last;
    });
}

void Visit::setPrompt(std::optional<auth::Prompt> next)
{
    prompt = std::move(next);
    changed();
}

Finding findingOf(const net::SeenFault &fault)
{
    const net::FaultEntry &entry = fault.entry();
    return {.id = entry.id, .cause = fault.cause(), .rule = entry.rule, .fix = entry.fix, .exchange = fault.exchange};
}

void checkClock(Visit &visit, qint64 seconds)
{
    constexpr qint64 noticeable = 60;
    constexpr qint64 fatal = 300;
    if (std::abs(seconds) <= noticeable || visit.hasFound("clock-skew"))
        return;
    const QString cause = seconds > 0 ? Tr::tr("The server's clock is %1 s ahead of this machine's.")
                                      : Tr::tr("The server's clock is %1 s behind this machine's.");
    // Without a sign-in, nothing depends on the time.
    visit.report(
        {.health = std::abs(seconds) > fatal && visit.evidence.wantsSignIn ? Health::Failure : Health::Warning,
         .id = "clock-skew",
         .cause = cause.arg(std::abs(seconds)),
         .rule = Tr::tr("Tokens are valid between two moments, with a few minutes' leeway at most (RFC 7519, 4.1.4)."),
         .fix = Tr::tr("Set whichever clock is wrong, and keep it synchronised.")});
}

void checkClock(Visit &visit, const net::Response &response)
{
    const QString text = QString::fromLatin1(response.headers.value("Date")).replace("GMT", "+0000");
    // A cache repeats the date of the original.
    const qint64 age = std::clamp<qint64>(response.headers.value("Age").toLongLong(), 0, INT_MAX);
    if (const QDateTime date = QDateTime::fromString(text, Qt::RFC2822Date); date.isValid())
        checkClock(visit, QDateTime::currentDateTimeUtc().secsTo(date) + age);
}

bool isWebPage(const net::Response &response)
{
    return response.mediaType() == "text/html" || response.body.left(100).trimmed().startsWith('<');
}

json::Value claimsOf(const QByteArray &token)
{
    const QByteArray payload = QByteArray::fromBase64(token.split('.').value(1), QByteArray::Base64UrlEncoding);
    return json::parse(payload).value_or(json::Value());
}

} // namespace mcpdesk::diagnose

#include "app/sandbox/site/Accounts.h"

#include <algorithm>

namespace mcpdesk::sandbox {
namespace {

Response accountError(const QString &code, const QString &message, int status)
{
    return Response::ofJson(Value::object({{"code", code}, {"message", message}}), status);
}

QString cookieHeader(const QString &name, const QString &value, const QString &lifetime = {})
{
    return name + '=' + value + lifetime + "; Path=/; HttpOnly; SameSite=Lax";
}

} // namespace

Accounts::Accounts(Site &site) : m_site(site), m_cookie(site.about["cookiePrefix"].toString() + ".session_token")
{
    for (const Value &entry : site.about["accounts"].items()) {
        m_accounts.push_back({entry["id"].toString(), entry["name"].toString(), entry["email"].toString(),
                              entry["password"].toString()});
    }
    site.router.add("GET", "/sign-in", handledBy(this, &Accounts::showForm));
    site.router.add("POST", "/sign-in", handledBy(this, &Accounts::submitForm));
    site.router.add("POST", "/api/auth/sign-in/email", handledBy(this, &Accounts::signIn));
    site.router.add("POST", "/api/auth/sign-out", [this](const Request &request) {
        checkApiOrigin(request);
        return withoutSession(Response::ofJson(Value::object({{"success", true}})), request);
    });
}

const Account *Accounts::preferred() const
{
    if (m_site.options.account.isEmpty())
        return &m_accounts.front();
    const auto found = std::ranges::find(m_accounts, m_site.options.account, &Account::email);
    return found == m_accounts.end() ? nullptr : &*found;
}

const Account *Accounts::signedIn(const Request &request) const
{
    if (m_site.faults.isOn(Fault::LocalTrusted))
        return nullptr;
    const Session session = m_sessions.value(request.cookie(m_cookie));
    return session.expiresAt > m_site.clock.now() ? session.account : nullptr;
}

const Account &Accounts::visitor(const Request &request) const
{
    m_site.refuseForeignOrigin(request);
    if (m_site.faults.isOn(Fault::LocalTrusted)) {
        throw Refusal(m_site.notice("Nobody can sign in here",
                                    "This instance has no accounts, and its local operator may not approve access.",
                                    401));
    }
    if (const Account *account = signedIn(request))
        return *account;
    if (m_site.options.autoApprove)
        return *preferred();
    throw Refusal(Response::redirect(withQuery("/sign-in", Value::object({{"next", request.target}}))));
}

const Account *Accounts::authenticate(const Value &fields) const
{
    const auto found = std::ranges::find(m_accounts, fields["email"].toString().trimmed().toLower(), &Account::email);
    return found != m_accounts.end() && found->password == fields["password"].toString() ? &*found : nullptr;
}

Response Accounts::withSession(const Response &response, const Account &account, bool remember)
{
    const Duration lifetime = remember ? 7 * 24h : 24h;
    const QString token = newSecret({});
    m_sessions.insert(token, {&account, m_site.clock.now() + lifetime});
    if (remember) {
        const QString maxAge = "; Max-Age=" + QString::number(wholeSeconds(lifetime));
        return response.with("Set-Cookie", cookieHeader(m_cookie, token, maxAge));
    }
    return response.with("Set-Cookie", cookieHeader(m_cookie, token))
        .with("Set-Cookie", cookieHeader(m_site.about["cookiePrefix"].toString() + ".dont_remember", "true"));
}

Response Accounts::withoutSession(const Response &response, const Request &request)
{
    m_sessions.remove(request.cookie(m_cookie));
    return response.with("Set-Cookie", cookieHeader(m_cookie, {}, "; Max-Age=0"));
}

const Account &Accounts::apiCaller(const Request &request) const
{
    if (request.method != "GET")
        checkApiOrigin(request);
    if (const Account *account = signedIn(request))
        return *account;
    throw Refusal(accountError("UNAUTHORIZED", "This needs a person's session cookie.", 401));
}

void Accounts::checkApiOrigin(const Request &request) const
{
    if (m_site.hasForeignOrigin(request))
        throw Refusal(accountError("INVALID_ORIGIN", "The request comes from another origin.", 403));
    if (request.headers.contains("cookie") && !request.headers.contains("origin"))
        throw Refusal(accountError("MISSING_OR_NULL_ORIGIN", "A request with cookies needs an Origin header.", 403));
}

Response Accounts::form(const Value &fields, const QString &problem) const
{
    const Value data = Value::object({{"heading", "Sign in"},
                                      {"next", fields["next"]},
                                      {"email", orElse(fields["email"], preferred()->email)},
                                      {"password", preferred()->password},
                                      {"problem", problem}});
    return m_site.page("sign-in", data, problem.isEmpty() ? 200 : 401);
}

Response Accounts::showForm(const Request &request)
{
    return form(request.query(), {});
}

Response Accounts::submitForm(const Request &request)
{
    m_site.refuseForeignOrigin(request);
    const Value fields = request.fields();
    const Account *account = authenticate(fields);
    if (!account)
        return form(fields, "That email and password match no practice account.");
    // Appended to the origin, a path cannot lead to another site.
    const QString next = fields["next"].toString();
    return withSession(Response::redirect("http://" + request.header("Host") + (next.startsWith('/') ? next : "/")),
                       *account);
}

Response Accounts::signIn(const Request &request)
{
    if (m_site.faults.isOn(Fault::LocalTrusted))
        return notFound();
    checkApiOrigin(request);
    if (const qint64 wait = m_site.throttle(m_attempts)) {
        return Response::ofJson(Value::object({{"message", "Too many sign-in attempts."}}), 429)
            .with("X-Retry-After", QString::number(wait));
    }
    const Value fields = request.fields();
    const Account *account = authenticate(fields);
    if (!account)
        return accountError("INVALID_EMAIL_OR_PASSWORD", "The email or the password is wrong.", 401);
    const Value user = Value::object({{"id", account->id}, {"name", account->name}, {"email", account->email}});
    const Value body = Value::object({{"redirect", false}, {"token", newSecret({})}, {"user", user}});
    return withSession(Response::ofJson(body), *account, !fields["rememberMe"].isFalse());
}

} // namespace mcpdesk::sandbox

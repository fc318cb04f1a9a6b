#include "app/auth/Attempt.h"

#include "app/auth/Jwt.h"
#include "app/auth/Renewal.h"
#include "app/secrets/Redactor.h"
#include "app/secrets/SecretStore.h"

namespace mcpdesk::auth {
namespace {

constexpr int maxNonceRetries = 2;

/// " (code: description)", or nothing.
QString detailOf(const AccessChallenge &challenge)
{
    QStringList parts{challenge.error.left(100), challenge.description.left(300).simplified()};
    if (parts.last().endsWith(u'.'))
        parts.last().chop(1);
    parts.removeAll(QString());
    return parts.isEmpty() ? QString() : " (" + parts.join(u": ") + u')';
}

/// Under its own name, or as a gateway has renamed it.
bool hasChallenge(const net::Response &refusal)
{
    return std::ranges::any_of(refusal.headers,
                               [](const net::Header &it) { return it.name.toLower().endsWith("www-authenticate"); });
}

/// The pairs of a Cookie header whose names are not in `own`, which the user has set.
QByteArray cookiesBeside(const QByteArray &kept, const QByteArray &own)
{
    const auto nameOf = [](const QByteArray &pair) { return pair.left(pair.indexOf('=')).trimmed(); };
    QByteArrayList pairs = kept.split(';');
    for (const QByteArray &typed : own.split(';'))
        pairs.removeIf([&](const QByteArray &pair) { return nameOf(pair) == nameOf(typed); });
    return pairs.join(';').trimmed();
}

} // namespace

Authenticator::Attempt::Attempt(State &state, net::Request request, QObject *context, net::StreamHandlers handlers)
    : QObject(&state.owner),
      m_state(state),
      m_request(std::move(request)),
      m_handlers(std::make_shared<const net::StreamHandlers>(std::move(handlers)))
{
    connect(context, &QObject::destroyed, this, [this] { delete this; });
    const net::Headers custom = m_state.http->customHeaders();
    const QByteArray cookies = cookiesBeside(m_request.headers.value("Cookie"), custom.value("Cookie"));
    for (const net::Header &header : custom)
        m_request.headers.unset(header.name);
    m_request.headers.append(custom);
    if (custom.has("Cookie") && !cookies.isEmpty())
        m_request.headers.append({"Cookie", cookies});
    m_state.http->locateServer();
    loadCredentials();
}

void Authenticator::Attempt::loadCredentials()
{
    m_grant = hasOwnAuthorization() ? std::nullopt : m_state.currentGrant();
    m_credentials.reset();
    if (!m_grant)
        return send();
    m_state.grants.grantStore().load(*m_grant, this, [this](const Result<std::optional<Record>> &record) {
        if (!record)
            return end(fail(record.error()));
        if (*record)
            m_credentials = (*record)->current;
        // A DELETE ends the session as the program quits, which may be before a refresh would be stored.
        const bool due = m_credentials && m_credentials->tokens.isDue() && !m_credentials->tokens.refresh.isEmpty();
        if (due && m_request.method != "DELETE")
            renewCredentials([this] { send(); });
        else
            send();
    });
}

void Authenticator::Attempt::renewCredentials(std::function<void()> otherwise)
{
    renew(m_state.grants.grantStore(), m_state.http, m_grant->id, m_credentials->tokens.access, this,
          [this, otherwise = std::move(otherwise)](const Result<Credentials> &renewed) {
              if (!renewed) {
                  m_renewalFailure = renewed.error();
                  return otherwise();
              }
              m_credentials = *renewed;
              send();
          });
}

Result<net::Request> Authenticator::Attempt::withCredentials() const
{
    net::Request request = m_request;
    if (!m_credentials)
        return request;
    const auto &[binding, tokens] = *m_credentials;
    request.headers.set("Authorization", (tokens.dpop ? "DPoP " : "Bearer ") + tokens.access);
    if (!tokens.dpop)
        return request;
    return dpopProof(binding.dpopKey, {request.method, request.url, m_state.dpopNonce, tokens.access})
        .map([&request](const QByteArray &proof) {
            request.headers.set("DPoP", proof);
            return request;
        });
}

void Authenticator::Attempt::send()
{
    const Result<net::Request> request = withCredentials();
    if (!request)
        return end(fail(request.error()));
    m_refusal.reset();
    const auto onData = [this, handlers = m_handlers](const QByteArray &bytes) {
        if (m_refusal)
            m_refusal->body += bytes.left(maxDocumentBytes - m_refusal->body.size());
        else if (handlers->onData)
            handlers->onData(bytes);
    };
    m_state.http->plain().stream(*request, this,
                                 {.onLeaving = m_handlers->onLeaving,
                                  .onTurnedAway = m_handlers->onTurnedAway,
                                  .onHead = [this](const net::Response &head) { takeHead(head); },
                                  .onData = onData,
                                  .onEnd =
                                      [this](const Result<> &ended) {
                                          if (m_refusal)
                                              takeRefusal();
                                          else
                                              end(ended);
                                      }});
}

void Authenticator::Attempt::takeHead(const net::Response &head)
{
    if (head.headers.has("DPoP-Nonce"))
        m_state.dpopNonce = head.headers.value("DPoP-Nonce");
    if (head.status == 401 || head.status == 403)
        m_refusal = head;
    else if (const auto handlers = m_handlers; handlers->onHead)
        handlers->onHead(head);
}

void Authenticator::Attempt::takeRefusal()
{
    const AccessChallenge challenge = challengeOf(*m_refusal);
    const bool lacksScope = challenge.status == 403 && challenge.error == u"insufficient_scope";
    const json::Value id = json::parse(m_refusal->body).value_or(json::Value())["id"];
    const bool answersTheMessage =
        id.exists() && !id.isNull() && id == json::parse(m_request.body).value_or(json::Value())["id"];
    if (challenge.status == 403 && !lacksScope && (answersTheMessage || !(m_credentials || hasOwnAuthorization())))
        return handOverRefusal();
    // A tool may have run, and passed on the 401 of a service behind it.
    const bool wasLetIn = m_credentials || hasOwnAuthorization() || !hasChallenge(*m_refusal);
    if (challenge.status == 401 && answersTheMessage && wasLetIn && m_request.step == Step::Call &&
        !m_request.repeatable)
        return renewAndHandOver();
    // The Rust SDK long answered a session that it had forgotten in this way.
    if (m_request.headers.has("Mcp-Session-Id") && !hasChallenge(*m_refusal) && challenge.status == 401 &&
        m_refusal->body.toLower().contains("session not found"))
        return handOverRefusal();

    const QPointer alive(this);
    if (const auto handlers = m_handlers; handlers->onTurnedAway)
        handlers->onTurnedAway();
    if (!alive)
        return;
    if (hasOwnAuthorization()) {
        refuse(Tr::tr("The server refused the Authorization header%1.").arg(detailOf(challenge)),
               Tr::tr("Replace its token, or remove the header to sign in with OAuth."), Error::Remedy::EditServer);
    } else if (challenge.status == 401) {
        takeUnauthorized(challenge);
    } else if (lacksScope) {
        takeLackOfScope(challenge);
    } else {
        refuse(Tr::tr("The server refuses this account or client%1.").arg(detailOf(challenge)),
               Tr::tr("Signing in again will not help. Ask the service whether it is suspended or disabled."),
               Error::Remedy::None);
    }
}

void Authenticator::Attempt::takeUnauthorized(const AccessChallenge &challenge)
{
    if (m_credentials && challenge.error == u"use_dpop_nonce" && m_nonceRetries++ < maxNonceRetries)
        return send();
    // Another request or process may have signed in since this one left.
    if (const auto now = m_state.currentGrant(); now && (!m_grant || now->granted != m_grant->granted)) {
        m_renewalFailure.reset();
        return loadCredentials();
    }
    const bool mayRenew = m_credentials && !m_renewalFailure && m_request.method != "DELETE";
    if (mayRenew && !std::exchange(m_renewedOnRefusal, true))
        renewCredentials([this, challenge] { signInOrFail(challenge); });
    else
        signInOrFail(challenge);
}

void Authenticator::Attempt::signInOrFail(const AccessChallenge &challenge)
{
    // A gateway may refuse one method, with a good token or with none, and accept the next.
    const bool mayBeGood = m_credentials && (!m_renewalFailure || m_credentials->tokens.refresh.isEmpty());
    const bool mayBeOpen = !m_credentials && !hasChallenge(*m_refusal);
    if (m_request.tentative && m_signIns == 0 && (mayBeGood || mayBeOpen)) {
        return refuse(Tr::tr("The server refuses the request%1.").arg(detailOf(challenge)),
                      Tr::tr("Run the doctor on it."), Error::Remedy::SignIn);
    }
    if (m_renewalFailure && m_renewalFailure->remedy != Error::Remedy::SignIn)
        return end(fail(*m_renewalFailure));
    if (m_signIns > 0) {
        return refuse(Tr::tr("The server refuses the token that was just issued%1.").arg(detailOf(challenge)),
                      Tr::tr("Its resource or issuer settings may disagree. Run the doctor on it."),
                      Error::Remedy::None);
    }
    if (maySignIn(Policy::SignIn))
        return signIn({.keepScopes = !m_state.heldScopes.isEmpty()}, challenge);
    if (m_renewalFailure)
        return end(fail(*m_renewalFailure));
    const std::optional<Error> &keychain = m_state.grants.grantStore().secrets().problem();
    if (m_grant && !m_credentials && keychain)
        return end(fail(*keychain));
    refuse(m_credentials ? Tr::tr("The server no longer accepts this sign-in%1.").arg(detailOf(challenge))
                         : Tr::tr("The server needs a sign-in."),
           Tr::tr("Sign in, or add a token as a header."), Error::Remedy::SignIn);
}

void Authenticator::Attempt::takeLackOfScope(const AccessChallenge &challenge)
{
    m_state.missingScopes = challenge.scopes;
    // Asking again for what was just asked for, and withheld, would only loop.
    const bool withheld = !m_state.askedScopes.isEmpty() && covers(m_state.askedScopes, challenge.scopes);
    if (!withheld && maySignIn(Policy::SignInAndStepUp))
        return signIn({.keepScopes = true}, challenge);
    refuse(challenge.scopes.isEmpty()
               ? Tr::tr("The sign-in lacks a scope%1.").arg(detailOf(challenge))
               : Tr::tr("This needs the scope %1%2.").arg(challenge.scopes.join(u' '), detailOf(challenge)),
           Tr::tr("Sign in again with more scope, and approve it."), Error::Remedy::MoreScope);
}

void Authenticator::Attempt::signIn(const SignInOptions &options, const AccessChallenge &challenge)
{
    ++m_signIns;
    m_state.signIn(options, challenge, this, [this](const Result<Grant> &grant) {
        m_renewalFailure.reset();
        if (grant)
            loadCredentials();
        else
            end(fail(grant.error()));
    });
}

/// The request is not sent again, but if the token was at fault, the user's next one gets a fresh token.
void Authenticator::Attempt::renewAndHandOver()
{
    if (!m_credentials)
        return handOverRefusal();
    renew(m_state.grants.grantStore(), m_state.http, m_grant->id, m_credentials->tokens.access, this,
          [this](const Result<Credentials> &) { handOverRefusal(); });
}

void Authenticator::Attempt::handOverRefusal()
{
    const QPointer alive(this);
    const auto handlers = m_handlers;
    net::Response head = *m_refusal;
    const QByteArray body = std::exchange(head.body, {});
    if (handlers->onHead)
        handlers->onHead(head);
    if (alive && handlers->onData && !body.isEmpty())
        handlers->onData(body);
    if (alive)
        end({});
}

bool Authenticator::Attempt::hasOwnAuthorization() const
{
    return m_request.headers.has("Authorization") || !m_request.url.userInfo().isEmpty();
}

bool Authenticator::Attempt::maySignIn(Policy needed) const
{
    const bool background = m_request.longLived && m_request.step == Step::Catalog;
    if (m_signIns == maxSignInsPerRequest || m_request.method == "DELETE")
        return false;
    return m_state.isUnattended() || m_state.signingIn || (m_state.policy >= needed && !background);
}

void Authenticator::Attempt::refuse(const QString &cause, const QString &advice, Error::Remedy remedy)
{
    end(fail({.kind = Error::Kind::SignIn,
              .step = Step::Challenge,
              .cause = m_state.http->redactor().redact(cause),
              .advice = advice,
              .remedy = remedy,
              .exchange = m_refusal->exchange,
              .httpStatus = m_refusal->status}));
}

void Authenticator::Attempt::end(Result<> outcome)
{
    const auto handlers = m_handlers;
    delete this;
    handlers->onEnd(std::move(outcome));
}

} // namespace mcpdesk::auth

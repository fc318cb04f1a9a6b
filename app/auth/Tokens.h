#pragma once

#include "app/auth/ClientProof.h"
#include "app/auth/Grant.h"

namespace mcpdesk::secrets {
class Redactor;
}

namespace mcpdesk::auth {

struct Tokens {
    QByteArray access;
    QByteArray refresh;
    bool dpop = false;
    QDateTime issued;
    QDateTime expires;                 ///< Invalid where the server did not say.
    std::optional<QStringList> scopes; ///< Unset means as requested.
    bool refreshNamesScopes = false;   ///< Entra ID needs that, and a few issuers refuse it.
    bool refreshIsReusable = false;    ///< The refresh token is known not to rotate.
    ExchangeId exchange = 0;

    /// The access token is about to expire, or has.
    bool isDue() const;
};

/// What a browser sign-in yields.
struct AuthorizationCode {
    QString code;
    QString verifier;
    QUrl callback;
};

/// Any grant type. Adds `resource`, and teaches the tokens to the redactor.
void requestTokens(GuardedHttp &http, const Binding &binding, const Form &form, QObject *context,
                   Answered<Tokens> done);
/// The same for a client's first request, which goes by postWithAnyProof.
void requestFirstTokens(GuardedHttp &http, Binding &binding, const Form &form, QObject *context, Answered<Tokens> done);
void redeemCode(GuardedHttp &http, Binding &binding, const AuthorizationCode &code, QObject *context,
                Answered<Tokens> done);
/// After a failure with Error::mayHaveRun, `tokens.refresh` must never be sent again, unless it is reusable.
void refreshTokens(GuardedHttp &http, const Binding &binding, const Tokens &tokens, QObject *context,
                   Answered<Tokens> done);
/// Whether a refresh of `tokens` was refused only because it named their scopes.
bool refusesNamedScopes(const Refusal &refusal, const Tokens &tokens);
/// Whether the issuer says that it has no such client, as against refusing the client's proof.
bool saysClientIsGone(const Refusal &refusal);
/// Revokes the refresh token, else the access token.
void revokeTokens(GuardedHttp &http, const Binding &binding, const Tokens &tokens, QObject *context,
                  std::function<void(Revocation)> done);

void teach(secrets::Redactor &redactor, const Binding &binding, const Tokens &tokens);

} // namespace mcpdesk::auth

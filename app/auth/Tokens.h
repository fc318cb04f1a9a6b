#pragma once

#include "app/auth/Grant.h"
#include "app/auth/Registration.h"

namespace mcpdesk::secrets {
class Redactor;
}

namespace mcpdesk::auth {

/// Where, and as which client, tokens are fetched, refreshed and revoked.
struct Binding {
    QString issuer;
    QUrl tokenEndpoint;
    QUrl revocationEndpoint;
    QString resource;
    Client client;
    QByteArray dpopKey; ///< PEM; empty for bearer tokens.
};

Binding bindingFor(const Discovery &discovery, const Client &client);

struct Tokens {
    QByteArray access;
    QByteArray refresh;
    bool dpop = false;
    QDateTime issued;
    QDateTime expires;                 ///< Invalid where the server did not say.
    std::optional<QStringList> scopes; ///< Unset means as requested.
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

/// Posts a form with the client's authentication. It is sent once, and again only if a DPoP nonce is demanded.
void postAsClient(GuardedHttp &http, const Binding &binding, const QUrl &endpoint, Step step, const Form &form,
                  QObject *context, Callback<net::Response> done);

/// Any grant type. Adds `resource`, and teaches the tokens to the redactor.
void requestTokens(GuardedHttp &http, const Binding &binding, Form form, QObject *context, Answered<Tokens> done);
void redeemCode(GuardedHttp &http, const Binding &binding, const AuthorizationCode &code, QObject *context,
                Answered<Tokens> done);
/// After a failure with Error::mayHaveRun, `tokens.refresh` must never be sent again.
void refreshTokens(GuardedHttp &http, const Binding &binding, const Tokens &tokens, QObject *context,
                   Answered<Tokens> done);
/// Revokes the refresh token, else the access token.
void revokeTokens(GuardedHttp &http, const Binding &binding, const Tokens &tokens, QObject *context,
                  std::function<void(Revocation)> done);

void teach(secrets::Redactor &redactor, const Binding &binding, const Tokens &tokens);

} // namespace mcpdesk::auth

#pragma once

#include "app/auth/Registration.h"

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

/// A form for one of the issuer's endpoints.
struct Post {
    QUrl endpoint;
    Step step = Step::Token;
    Form form;
    bool withEmptySecret = false; ///< Adds a `client_secret` field with no value.
};

/// Posts with the client's proof. It is sent once, and again only if a DPoP nonce is demanded.
void postAsClient(GuardedHttp &http, const Binding &binding, const Post &post, QObject *context,
                  Callback<net::Response> done);
/// The same, but while the issuer refuses the client, it tries the client's other proofs, and leaves the one that
/// works in `binding`, which must outlive `context`. Not for a refresh token, which is never sent twice.
void postWithAnyProof(GuardedHttp &http, Binding &binding, const Post &post, QObject *context,
                      Callback<net::Response> done);

} // namespace mcpdesk::auth

#pragma once

#include "app/json/Value.h"

#include <QUrl>

namespace mcpdesk::auth {

/// A new P-256 private key in PEM.
QByteArray generateKey();
/// The JWT by which a client proves itself to `audience` (RFC 7523), signed with an RSA, P-256, P-384 or Ed25519 key.
/// Its header names the key by `keyId`, if given, and by the thumbprint of a certificate, if `keyPem` holds one.
Result<QByteArray> clientAssertion(const QByteArray &keyPem, const QString &keyId, const QString &clientId,
                                   const QString &audience);

/// What a DPoP proof (RFC 9449) is for.
struct ProofSubject {
    QByteArray method;
    QUrl url;
    QByteArray nonce;
    QByteArray accessToken;
};

/// `keyPem` is from generateKey().
Result<QByteArray> dpopProof(const QByteArray &keyPem, const ProofSubject &subject);

} // namespace mcpdesk::auth

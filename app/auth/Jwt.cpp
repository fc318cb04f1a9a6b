#include "app/auth/Jwt.h"

#include "app/auth/OAuth.h"

#include <QDateTime>
#include <QSslCertificate>
#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/pem.h>

namespace mcpdesk::auth {
namespace {

template <class T> using Owned = std::unique_ptr<T, void (*)(T *)>;

constexpr int assertionSeconds = 120;

uchar *bytesOf(QByteArray &array)
{
    return reinterpret_cast<uchar *>(array.data());
}

QByteArray paddedNumber(const BIGNUM *number, int size)
{
    QByteArray bytes(size, '\0');
    BN_bn2binpad(number, bytesOf(bytes), size);
    return bytes;
}

class SigningKey {
public:
    explicit SigningKey(const QByteArray &pem)
    {
        const Owned<BIO> source(BIO_new_mem_buf(pem.constData(), int(pem.size())), BIO_free_all);
        // With a pass phrase given, OpenSSL never asks for one at the terminal.
        m_key.reset(PEM_read_bio_PrivateKey(source.get(), nullptr, nullptr, QByteArray("none").data()));
    }

    Result<QByteArray> sign(json::Value header, json::Value claims) const
    {
        header.set("alg", algorithm());
        claims.set("jti", QString::fromLatin1(randomText()));
        claims.set("iat", QDateTime::currentSecsSinceEpoch());
        const QByteArray input = base64Url(json::print(header)) + '.' + base64Url(json::print(claims));
        const QByteArray signature = algorithm().isEmpty() ? QByteArray() : signatureOf(input);
        if (signature.isEmpty()) {
            return fail(Error::Kind::Usage, Step::Token, Tr::tr("The private key cannot sign."),
                        Tr::tr("Give an unencrypted RSA, P-256, P-384 or Ed25519 key in PEM."));
        }
        return input + '.' + base64Url(signature);
    }

    json::Value publicJwk() const
    {
        if (algorithm() != u"ES256")
            return {};
        const auto coordinate = [this](const char *name) {
            BIGNUM *number = nullptr;
            EVP_PKEY_get_bn_param(m_key.get(), name, &number);
            return QString::fromLatin1(base64Url(paddedNumber(Owned<BIGNUM>(number, BN_free).get(), bits() / 8)));
        };
        return json::Value::object({{"kty", "EC"},
                                    {"crv", "P-256"},
                                    {"x", coordinate(OSSL_PKEY_PARAM_EC_PUB_X)},
                                    {"y", coordinate(OSSL_PKEY_PARAM_EC_PUB_Y)}});
    }

private:
    bool is(const char *type) const { return m_key && EVP_PKEY_is_a(m_key.get(), type) == 1; }
    int bits() const { return EVP_PKEY_get_bits(m_key.get()); }

    QString algorithm() const
    {
        if (is("EC") && (bits() == 256 || bits() == 384))
            return "ES" + QString::number(bits());
        return is("RSA") ? "RS256" : is("ED25519") ? "EdDSA" : "";
    }

    QByteArray signatureOf(QByteArray input) const
    {
        const Owned<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
        const EVP_MD *digest = is("ED25519") ? nullptr : algorithm() == u"ES384" ? EVP_sha384() : EVP_sha256();
        QByteArray signature(EVP_PKEY_get_size(m_key.get()), '\0');
        size_t size = signature.size();
        if (EVP_DigestSignInit(context.get(), nullptr, digest, nullptr, m_key.get()) != 1 ||
            EVP_DigestSign(context.get(), bytesOf(signature), &size, bytesOf(input), input.size()) != 1)
            return {};
        if (!is("EC"))
            return signature.left(qsizetype(size));
        // JWS wants the two numbers side by side, where OpenSSL gives DER.
        const uchar *der = bytesOf(signature);
        const Owned<ECDSA_SIG> pair(d2i_ECDSA_SIG(nullptr, &der, long(size)), ECDSA_SIG_free);
        return paddedNumber(ECDSA_SIG_get0_r(pair.get()), bits() / 8) +
               paddedNumber(ECDSA_SIG_get0_s(pair.get()), bits() / 8);
    }

    Owned<EVP_PKEY> m_key{nullptr, EVP_PKEY_free};
};

} // namespace

QByteArray generateKey()
{
    const Owned<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
    const Owned<BIO> sink(BIO_new(BIO_s_mem()), BIO_free_all);
    PEM_write_bio_PrivateKey(sink.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr);
    char *pem = nullptr;
    const long size = BIO_get_mem_data(sink.get(), &pem);
    return {pem, size};
}

Result<QByteArray> clientAssertion(const QByteArray &keyPem, const QString &keyId, const QString &clientId,
                                   const QString &audience)
{
    json::Value header = json::Value::object({{"typ", "JWT"}});
    if (!keyId.isEmpty())
        header.set("kid", keyId);
    if (const QSslCertificate certificate(keyPem); !certificate.isNull())
        header.set("x5t", QString::fromLatin1(base64Url(certificate.digest(QCryptographicHash::Sha1))));
    return SigningKey(keyPem).sign(
        header, json::Value::object({{"iss", clientId},
                                     {"sub", clientId},
                                     {"aud", audience},
                                     {"exp", QDateTime::currentSecsSinceEpoch() + assertionSeconds}}));
}

Result<QByteArray> dpopProof(const QByteArray &keyPem, const ProofSubject &subject)
{
    const SigningKey key(keyPem);
    const QUrl target = subject.url.adjusted(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment);
    json::Value claims = json::Value::object(
        {{"htm", QString::fromLatin1(subject.method)}, {"htu", target.toString(QUrl::FullyEncoded)}});
    if (!subject.nonce.isEmpty())
        claims.set("nonce", QString::fromLatin1(subject.nonce));
    if (!subject.accessToken.isEmpty())
        claims.set("ath", QString::fromLatin1(digestOf(subject.accessToken)));
    return key.sign(json::Value::object({{"typ", "dpop+jwt"}, {"jwk", key.publicJwk()}}), claims);
}

} // namespace mcpdesk::auth

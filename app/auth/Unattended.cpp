#include "app/auth/Unattended.h"

#include "app/auth/GuardedHttp.h"
#include "app/auth/Parameters.h"
#include "app/base/Async.h"
#include "app/secrets/Redactor.h"

#include <QFile>

namespace mcpdesk::auth {
namespace {

Result<QString> readAssertion(const QString &path)
{
    QFile file(path);
    QString assertion =
        file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.read(maxDocumentBytes)).trimmed() : QString();
    if (assertion.isEmpty()) {
        return fail(Error::Kind::Usage, Step::Token,
                    Tr::tr("The assertion file %1 is empty or cannot be read.").arg(path),
                    Tr::tr("Correct its path in the server's settings."));
    }
    return assertion;
}

} // namespace

void requestUnattended(GuardedHttp &http, Binding &binding, const QStringList &scopes, QObject *context,
                       Answered<Tokens> done)
{
    const store::OAuthSettings &settings = http.server().oauth;
    const QString scope = scopes.join(u' ');
    const auto request = [=, &http, &binding](const Form &grant) {
        const Form form = withParameters(grant + Form{{"scope", scope}}, http.server().oauth.authorizationParameters);
        requestFirstTokens(http, binding, form, context, done);
    };
    if (settings.assertionFile.isEmpty())
        return request({{"grant_type", "client_credentials"}});

    const Result<QString> assertion = readAssertion(settings.assertionFile);
    if (!assertion)
        return deliver(context, done, Answer<Tokens>(fail(assertion.error())));
    http.redactor().rememberInSeries("codes", assertion->toUtf8());
    const auto present = [request](const QString &jwt) {
        request({{"grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"}, {"assertion", jwt}});
    };
    if (settings.identityEndpoint.isEmpty())
        return present(*assertion);

    const Binding provider{.tokenEndpoint = settings.identityEndpoint,
                           .resource = binding.resource,
                           .client = {.id = settings.identityClientId}};
    const Form exchange{{"grant_type", "urn:ietf:params:oauth:grant-type:token-exchange"},
                        {"requested_token_type", "urn:ietf:params:oauth:token-type:id-jag"},
                        {"subject_token_type", "urn:ietf:params:oauth:token-type:id_token"},
                        {"subject_token", *assertion},
                        {"audience", binding.issuer},
                        {"scope", scope}};
    requestTokens(http, provider, exchange, context, [=](const Answer<Tokens> &grant) {
        if (grant)
            present(QString::fromUtf8(grant->access));
        else
            done(grant);
    });
}

} // namespace mcpdesk::auth

#include "app/auth/Concessions.h"

#include "app/auth/GuardedHttp.h"

namespace mcpdesk::auth {
namespace {

/// Issuers limit the rate of registrations.
constexpr qsizetype maxRegistrationRetries = 3;

/// A registration's request, as the refusals so far have left it.
struct Application {
    std::optional<net::SeenFault> amend(const Refusal &refusal, const store::OAuthSettings &settings)
    {
        if (refusal.httpStatus != 400 && refusal.httpStatus != 403 && refusal.httpStatus != 422)
            return std::nullopt;
        if (refusal.mentions(u"scope") && request["scope"].exists())
            return dropScopes(refusal);
        // A firewall's rule against requests to loopback addresses answers with a page.
        const bool aboutCallback =
            refusal.mentions(u"redirect") || (refusal.httpStatus == 403 && refusal.code.isEmpty());
        QUrl callback(request["redirect_uris"].at(0).toString());
        if (aboutCallback && settings.callbackUrl.isEmpty() && callback.host() == u"127.0.0.1") {
            callback.setHost("localhost");
            request.set("redirect_uris", QStringList{callback.toString(QUrl::FullyEncoded)});
            return net::SeenFault{net::Fault::LoopbackIpRefused, {}, refusal.exchange};
        }
        return dropMember(refusal, settings);
    }

    net::SeenFault dropScopes(const Refusal &refusal)
    {
        const QStringList blamed = scopesBlamedBy(refusal, splitScopes(request["scope"].toString()));
        scopes.drop(blamed);
        if (!blamed.isEmpty() && !scopes.asked.isEmpty() && without(scopes.asked, blamed) == scopes.asked) {
            request.set("scope", scopes.asked.join(u' '));
            return {net::Fault::ScopeClosed, Tr::tr("Left out: %1.").arg(excerpt(blamed.join(u' '))), refusal.exchange};
        }
        // A resource's own scopes can be unknown at registration, and still be granted.
        return replace("scope", {}, refusal);
    }

    std::optional<net::SeenFault> dropMember(const Refusal &refusal, const store::OAuthSettings &settings)
    {
        const QStringList grantTypes = request["grant_types"].toStringList();
        if (refusal.mentions(u"application_type") && request["application_type"].exists())
            return replace("application_type", {}, refusal);
        if (refusal.mentions(u"grant") && grantTypes.contains(u"refresh_token"))
            return replace("grant_types", without(grantTypes, {"refresh_token"}), refusal);

        const QStringList methods{"none", "client_secret_post", "client_secret_basic"};
        const QString next = methods.value(methods.indexOf(request["token_endpoint_auth_method"].toString()) + 1);
        const bool aboutMethod = refusal.mentions(u"method") || refusal.mentions(u"public client");
        if (aboutMethod && !next.isEmpty() && settings.clientAuth == store::OAuthSettings::ClientAuth::Automatic)
            return replace("token_endpoint_auth_method", next, refusal);
        return std::nullopt;
    }

    net::SeenFault replace(const QString &member, const json::Value &value, const Refusal &refusal)
    {
        request.set(member, value);
        return {net::Fault::RegistrationMemberRefused, Tr::tr("It objects to %1.").arg(member), refusal.exchange};
    }

    json::Value request;
    WantedScopes scopes;
    QList<net::SeenFault> faults;
};

void apply(GuardedHttp &http, const ServerMetadata &server, Application application, QObject *context,
           Answered<Client> done)
{
    const json::Value request = application.request;
    registerClient(http, server, request, context, [=, &http](Answer<Client> client) mutable {
        if (client) {
            client->closedScopes = application.scopes.closed;
            // Asking for these again in a new registration would only be refused again.
            if (client->ceiling)
                client->ceiling = unite(*client->ceiling, application.scopes.asked);
            for (const net::SeenFault &fault : std::as_const(application.faults))
                emit http.tolerated(fault);
            return done(client);
        }
        if (const std::optional<UnknownScope> unknown = unknownScopeIn(client.error(), application.scopes))
            return done(tl::unexpected(blamedOn(*unknown, client.error(), application.scopes.offered)));
        const std::optional<net::SeenFault> fault = application.amend(client.error(), http.server().oauth);
        if (!fault || application.faults.size() == maxRegistrationRetries)
            return done(client);
        application.faults += *fault;
        apply(http, server, application, context, done);
    });
}

} // namespace

void registerWithConcessions(GuardedHttp &http, const ServerMetadata &server, const json::Value &request,
                             const WantedScopes &scopes, QObject *context, Answered<Client> done)
{
    apply(http, server, {request, scopes}, context, std::move(done));
}

std::optional<net::SeenFault> concede(const Refusal &refusal, const store::Server &server, Discovery &discovery,
                                      WantedScopes &scopes)
{
    if (refusal.kind != Error::Kind::SignIn || refusal.code == u"access_denied")
        return std::nullopt;
    if (refusal.mentions(u"scope") || refusal.mentions(u"offline")) {
        // The most likely culprit goes first, since each try opens the browser.
        const QStringList blamed = scopesBlamedBy(refusal, scopes.asked);
        const QStringList suspects =
            scopes.optional.contains(offlineScope) ? QStringList{offlineScope} : scopes.optional;
        if (const auto dropped = scopes.drop(blamed.isEmpty() ? suspects : blamed, refusal.exchange))
            return dropped;
    }
    const bool aboutResource = refusal.code == u"invalid_target" || refusal.mentions(u"resource");
    if (!aboutResource || server.oauth.resource || !discovery.resource.isEmpty())
        return std::nullopt;
    discovery.resource = resourceAt(server.url);
    return net::SeenFault{net::Fault::NoResourceMetadata, Tr::tr("It wants the resource parameter all the same."),
                          refusal.exchange};
}

} // namespace mcpdesk::auth

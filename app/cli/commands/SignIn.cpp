#include "app/auth/Registration.h"
#include "app/auth/Scopes.h"
#include "app/cli/Commands.h"
#include "app/desk/vendors/AccountHolder.h"
#include "app/desk/vendors/Connections.h"

namespace mcpdesk::cli {
namespace {

class LoginCommand : public ServerCommand {
    void declareOwn(Options &options) override
    {
        options.option("--add-scope", "SCOPE", m_moreScopes, Tr::tr("Ask for this on top of the scopes held"));
        options.flag("--list-scopes", m_listsScopes, Tr::tr("Only list the scopes that the server offers"));
        options.flag("--register-again", m_registersAgain,
                     Tr::tr("Forget the registered client, and what was accepted"));
    }

    void runOn(desk::Session &session) override
    {
        m_session = &session;
        if (session.server().isStdio()) {
            return failWith(
                wrongUsage(Tr::tr("A stdio server has no sign-in."), Tr::tr("Give it its credentials with --env.")));
        }
        session.prepare(this, then([this] {
                            if (m_listsScopes)
                                listScopes();
                            else
                                checkKeychain();
                        }));
    }

    void listScopes()
    {
        m_session->authenticator()->offeredScopes(
            this, then<auth::ScopeOffer>([this](const auth::ScopeOffer &offer) {
                const auto mark = [](bool on) { return on ? Text(Tr::tr("yes"), Style::Good) : Text("-", Style::Dim); };
                QList<Texts> rows;
                for (const QString &scope : offer.offered)
                    rows.append({scope, mark(offer.suggested.contains(scope)), mark(offer.held.contains(scope))});
                finishWithList(json::Value::object(
                                   {{"offered", offer.offered}, {"suggested", offer.suggested}, {"held", offer.held}}),
                               {Tr::tr("Scope"), Tr::tr("By default"), Tr::tr("Held")}, rows,
                               Tr::tr("The server names no scopes."));
            }));
    }

    /// Before the user is troubled with a consent that could not be kept.
    void checkKeychain()
    {
        desk().secrets().write(probeKey, "probe-of-the-keychain", this, then([this] {
                                   const bool kept = desk().secrets().isPersistent();
                                   desk().secrets().remove(probeKey, this, [this, kept](const Result<> &) {
                                       if (kept)
                                           start();
                                       else
                                           failForLackOfKeychain();
                                   });
                               }));
    }

    void start()
    {
        if (serverOptions().sessionOptions().signIn == auth::Authenticator::Policy::Never &&
            m_session->server().oauth.flow == store::OAuthSettings::Flow::Browser) {
            return failWith(fail(Error::Kind::SignIn, Step::Authorization,
                                 Tr::tr("Nobody is there to sign in: stdin is no terminal, and BROWSER is not set."),
                                 Tr::tr("Run this at a terminal, set BROWSER, or add --device or --no-browser.")));
        }
        if (m_registersAgain)
            m_session->authenticator()->forgetRegistration(this, then([this] { signIn(); }));
        else
            signIn();
    }

    void signIn()
    {
        const auth::SignInOptions options{.moreScopes = m_moreScopes.join(u' ').split(u' ', Qt::SkipEmptyParts),
                                          .keepScopes = !m_moreScopes.isEmpty()};
        m_session->signIn(options, this, then<auth::Grant>([this](const auth::Grant &grant) {
                              if (desk().secrets().isPersistent())
                                  identify(grant);
                              else
                                  failForLackOfKeychain();
                          }));
    }

    /// The sign-in stands, whether or not the service says whose it is.
    void identify(const auth::Grant &grant)
    {
        m_session->authenticator()->setPolicy(auth::Authenticator::Policy::Never);
        desk::AccountHolder::of(*m_session).identify(this, [this, grant](const Result<auth::Identity> &) {
            warnOfTypos(m_session->grant().value_or(grant));
        });
    }

    /// Some issuers leave out a scope that they do not know, and say nothing.
    void warnOfTypos(const auth::Grant &grant)
    {
        const QString typed = m_session->server().oauth.scope.value_or(QString()) + u' ' + m_moreScopes.join(u' ');
        const QStringList withheld =
            auth::without(auth::splitScopes(typed), grant.scopes + QStringList{auth::offlineScope});
        if (withheld.isEmpty())
            return show(grant);
        m_session->authenticator()->offeredScopes(this, [=, this](const Result<auth::ScopeOffer> &offer) {
            for (const auth::UnknownScope &scope : auth::unknownScopes(withheld, offer ? offer->listed : QStringList()))
                printWarning(scope.toString());
            show(grant);
        });
    }

    void show(const auth::Grant &grant)
    {
        if (wantsJson()) {
            printJson(desk::toJson(grant));
            return finish();
        }
        printLine({Tr::tr("Signed in to %1.").arg(m_session->server().label()), Style::Good});
        printDetails({{Tr::tr("Account"), desk::describeHolder(grant)},
                      {Tr::tr("Scopes"), grant.scopes.join(u' ')},
                      {Tr::tr("Token until"), shownTime(grant.expires)},
                      {Tr::tr("Then"), grant.refreshable ? Tr::tr("it is refreshed") : Tr::tr("sign in again")}});
        const store::OAuthSettings &oauth = m_session->server().oauth;
        if (!grant.refreshable && oauth.flow != store::OAuthSettings::Flow::ClientCredentials && oauth.scope &&
            !oauth.scope->contains(auth::offlineScope))
            printNote(Tr::tr("To stay signed in, try offline_access among your scopes."));
        finish();
    }

    void failForLackOfKeychain()
    {
        failWith(fail(Error::Kind::SignIn, Step::Keychain,
                      Tr::tr("There is no keychain to keep the tokens in, so a sign-in would end with this command."),
                      Tr::tr("Start or unlock a keychain, or set MCPDESK_TOKEN_FILE to keep them in a private file.")));
    }

    static constexpr auto probeKey = "probe";

    QStringList m_moreScopes;
    bool m_listsScopes = false;
    bool m_registersAgain = false;
    desk::Session *m_session = nullptr;
};

class LogoutCommand : public ServerCommand {
    void declareOwn(Options &options) override
    {
        options.flag("--forget", m_forgets, Tr::tr("Erase the tokens even if the server cannot be told"));
    }

    void runOn(desk::Session &session) override
    {
        m_grant = session.grant().value_or(auth::Grant());
        session.signOut(this, then<auth::Revocation>([this, &session](auth::Revocation revocation) {
                            const std::optional<auth::Grant> kept = session.grant();
                            if (revocation.forgotten || !m_forgets || !kept)
                                return show(revocation);
                            revocation.forgotten = true;
                            desk().grants().forget(kept->id, this, then([this, revocation] { show(revocation); }));
                        }));
    }

    void show(const auth::Revocation &revocation)
    {
        if (wantsJson())
            printJson(json::Value::object({{"revoked", revocation.confirmed()}, {"forgotten", revocation.forgotten}}));
        const QString told = desk::describeRevocation(m_grant, revocation);
        if (wantsJson() || revocation.failure)
            printNote(told);
        else
            printLine(told);
        if (!revocation.forgotten)
            printNote(Tr::tr("Try again later, or erase the tokens unrevoked with --forget."));
        finish(revocation.failure && !m_forgets ? exitFor(*revocation.failure) : Exit::Done);
    }

    bool m_forgets = false;
    auth::Grant m_grant;
};

class ClientDocumentCommand : public Command {
    void declare(Options &options) override
    {
        options.argument("URL", m_url, Tr::tr("Where you will host it; this becomes your --client-id"));
        m_options.declareCallback(options);
    }

    void run() override
    {
        const Result<json::Value> document =
            m_options.appliedTo({.oauth = {.clientId = m_url}}).and_then([](const store::Server &server) {
                return auth::clientMetadataDocument(server.oauth);
            });
        if (!document)
            return failWith(document.error());
        printIndentedJson(*document);
        finish();
    }

    QString m_url;
    ServerOptions m_options;
};

} // namespace

QList<CommandInfo> signInCommands()
{
    return {{"login", Tr::tr("Sign in, and keep the tokens in the keychain"),
             "login tasks\nlogin tasks --device --scope \"paperclip:read offline_access\"", makeCommand<LoginCommand>},
            {"logout", Tr::tr("Revoke the tokens at the server, then forget them"), "logout tasks",
             makeCommand<LogoutCommand>},
            {"client-document", Tr::tr("Print a Client ID Metadata Document to host"),
             "client-document https://example.com/mcpdesk.json", makeCommand<ClientDocumentCommand>}};
}

} // namespace mcpdesk::cli

#include "ui/pages/SessionStatus.h"

namespace mcpdesk::ui {

Status statusOf(const desk::Session *session)
{
    if (session && isSigningIn(*session))
        return {Tr::tr("Signing in"), Tone::Accent};
    switch (session ? session->state() : desk::Session::State::Closed) {
    case desk::Session::State::Opening:
        return {Tr::tr("Connecting"), Tone::Accent};
    case desk::Session::State::Open:
        return lapseOf(*session) ? Status{Tr::tr("Sign-in needed"), Tone::Warning}
                                 : Status{Tr::tr("Connected"), Tone::Success};
    case desk::Session::State::Failed:
        return needsSignIn(*session) ? Status{Tr::tr("Sign-in needed"), Tone::Warning}
                                     : Status{Tr::tr("Failed"), Tone::Danger};
    case desk::Session::State::Closed:
        break;
    }
    return {Tr::tr("Not connected"), Tone::Neutral};
}

bool isSigningIn(const desk::Session &session)
{
    return session.authenticator() && session.authenticator()->isSigningIn();
}

bool needsSignIn(const desk::Session &session)
{
    return session.state() == desk::Session::State::Failed && session.failure().remedy == Error::Remedy::SignIn;
}

std::optional<Error> lapseOf(const desk::Session &session)
{
    const bool matters = session.state() == desk::Session::State::Open || needsSignIn(session);
    return matters && session.authenticator() ? session.authenticator()->lapse() : std::nullopt;
}

} // namespace mcpdesk::ui

#pragma once

#include "app/desk/Session.h"
#include "ui/theme/Theme.h"

namespace mcpdesk::ui {

struct Status {
    QString text;
    Tone tone = Tone::Neutral;
};

/// A session's state in a word or two; null is one never opened.
Status statusOf(const desk::Session *session);
bool isSigningIn(const desk::Session &session);
/// Whether the session failed only because nobody is signed in.
bool needsSignIn(const desk::Session &session);
/// Why the server stopped taking the session's sign-in, unless the session is closed or has another trouble.
std::optional<Error> lapseOf(const desk::Session &session);

} // namespace mcpdesk::ui

#pragma once

#include "app/base/Error.h"

#include <QDateTime>
#include <QUrl>

namespace mcpdesk::auth {

/// What the user must do for a sign-in to go on.
struct Prompt {
    /// Set in place of all else while the user must accept or decline the issuer's departures from the specification.
    QString question;
    QUrl url;         ///< The page to open.
    QString userCode; ///< In the device flow, the code to enter or compare there.
    QUrl callbackUrl; ///< In the browser flow, where the browser ends up; that address can be pasted instead.
    QDateTime expires;
    QString browserProblem; ///< Why the page was not opened for the user.
    QString warning;        ///< Why an answer from the browser was not accepted; the sign-in still waits.

    bool operator==(const Prompt &) const = default;
};

/// Shows a sign-in page to the user.
using Browser = std::function<Result<>(const QUrl &)>;

} // namespace mcpdesk::auth

#include "app/auth/Grant.h"

namespace mcpdesk::auth {

QString Revocation::toString() const
{
    const qint64 seconds = accessUntil.isValid() ? QDateTime::currentDateTimeUtc().secsTo(accessUntil) : 0;
    const QString lingering =
        seconds > 0 ? u' ' + Tr::tr("Some servers honour the last access token until it expires, in %1 min.")
                                 .arg((seconds + 59) / 60)
                    : QString();
    switch (outcome) {
    case Outcome::Confirmed:
        return Tr::tr("The server confirmed the revocation.") + lingering;
    case Outcome::Unsupported:
        return Tr::tr("The tokens are erased here, but the server offers no way to revoke them. End the connection in "
                      "the service's own settings.");
    case Outcome::Failed:
        return (forgotten ? Tr::tr("The server did not confirm the revocation. %1 The tokens are erased here.")
                          : Tr::tr("The server did not confirm the revocation. %1 The grant is kept, so that you can "
                                   "try again."))
            .arg(failure ? failure->cause : QString());
    case Outcome::ClientGone:
        return Tr::tr("The server no longer knows this client, so the sign-in had already ended. The tokens are erased "
                      "here.") +
               lingering;
    case Outcome::NoGrant:
        return Tr::tr("There is no sign-in to revoke.");
    }
    Q_UNREACHABLE();
}

} // namespace mcpdesk::auth

#pragma once

#include "app/auth/Discovery.h"
#include "app/store/Server.h"

namespace mcpdesk::auth {

/// Whether two issuers are spelt alike, but for a trailing slash.
bool sameIssuer(const QString &one, const QString &other);
/// Reads the metadata that was fetched for the issuer `listed`, and notes how its own name departs from that one.
ServerMetadata metadataOfIssuer(const QString &listed, const json::Value &document, const QUrl &url,
                                ExchangeId exchange);
/// Whether `iss`, as a browser brought it back, names this issuer.
bool isFromIssuer(const QString &iss, const ServerMetadata &server);

/// Fails where the issuer cannot serve that flow safely, whatever the user accepts.
Result<> checkFlow(const ServerMetadata &server, store::OAuthSettings::Flow flow);

/// The faults of an issuer that only the user can accept, and the facts on which that answer rests.
struct Departure {
    QList<net::SeenFault> faults;
    QString facts;    ///< A digest of the issuer's names and endpoints.
    QString question; ///< The faults, their risk and the hosts concerned, in a few sentences.
};

/// Nothing where there is nothing to ask.
std::optional<Departure> departureOf(const ServerMetadata &server, store::OAuthSettings::Flow flow);

/// What some providers are known to need, and do not say in their metadata.
struct Habits {
    Form parameters;                   ///< For the sign-in page.
    bool needsConsentPrompt = true;    ///< To grant `offline_access`.
    bool keepsRefreshToken = false;    ///< Its refresh tokens never rotate.
    bool sharesGrantsOfClient = false; ///< Revoking one sign-in may end all that a client has for the user.
    bool sharesGrantsOfAll = false;    ///< It may even end those of other clients.
};

Habits habitsOf(const ServerMetadata &server);

} // namespace mcpdesk::auth

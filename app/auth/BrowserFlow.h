#pragma once

#include "app/auth/Prompt.h"
#include "app/auth/Tokens.h"

#include <QObject>

namespace mcpdesk::net {
class Listener;
class Reply;
struct Incoming;
} // namespace mcpdesk::net

namespace mcpdesk::auth {

/// One authorization-code request with PKCE, from the loopback listener to the code. It opens no browser and sets
/// no time limit. An answer with the wrong `state` or `iss` is turned away, and the wait goes on.
class BrowserFlow : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// Listens at `callback`, or with an empty one on a free port of 127.0.0.1. Call it until it succeeds.
    Result<> listen(const QUrl &callback = {});
    QUrl callbackUrl() const { return m_callback; }
    /// Gives the page to open; `done` gets what the browser brings back. A later call starts afresh.
    QUrl start(const Discovery &discovery, const Client &client, const QStringList &scopes,
               const QList<store::Setting> &parameters, Answered<AuthorizationCode> done);
    /// Takes the address at which a browser ended.
    Result<> paste(const QString &address);

signals:
    /// An answer that may have been meant for this request was turned away.
    void turnedAway(const QString &why);

private:
    void serve(const net::Incoming &incoming, net::Reply *reply);
    /// Whether access was granted; an Error where the answer is not taken.
    Result<bool> take(const QUrl &url);

    net::Listener *m_listener = nullptr;
    QUrl m_callback;
    ServerMetadata m_server;
    QString m_state;
    QString m_verifier;
    Answered<AuthorizationCode> m_done;
};

/// What a sign-in page shows to a stranger.
struct PageCheck {
    std::optional<Refusal> hiddenRefusal; ///< One that only the browser is shown.
    bool leadsOn = false;                 ///< It redirects with no error, so it has taken the request.
};

void checkPage(GuardedHttp &http, const QUrl &page, QObject *context, std::function<void(PageCheck)> done);

} // namespace mcpdesk::auth

#pragma once

#include "app/net/Http.h"

#include <QNetworkProxy>
#include <QSslConfiguration>

namespace mcpdesk::net {

/// An error that sends the user to the server's settings.
tl::unexpected<Error> badSetting(Step step, const QString &cause);

/// The system's trust with the route's private CA and client certificate, read on another thread.
void loadTls(const Route &route, QObject *context, Callback<QSslConfiguration> done);
/// The system is asked on another thread, since it may run a script. Otherwise `done` is called at once.
void findProxy(const Route &route, const QUrl &url, QObject *context, std::function<void(const QNetworkProxy &)> done);

} // namespace mcpdesk::net

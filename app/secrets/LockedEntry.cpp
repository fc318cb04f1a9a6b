#include "app/secrets/LockedEntry.h"

#include "app/base/Async.h"

#ifdef QT_DBUS_LIB
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusMetaType>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#endif

namespace mcpdesk::secrets::keychain {

#ifdef QT_DBUS_LIB

void isLockedAway(const QString &service, const QString &key, QObject *context, std::function<void(bool)> done)
{
    using Attributes = QMap<QString, QString>;
    using Items = QList<QDBusObjectPath>;
    qDBusRegisterMetaType<Attributes>();
    QDBusMessage search = QDBusMessage::createMethodCall("org.freedesktop.secrets", "/org/freedesktop/secrets",
                                                         "org.freedesktop.Secret.Service", "SearchItems");
    search.setAutoStartService(false);
    // The attributes are QtKeychain's.
    search << QVariant::fromValue(Attributes{{"server", service}, {"user", key}});
    auto *watcher = new QDBusPendingCallWatcher(QDBusConnection::sessionBus().asyncCall(search), context);
    const auto take = [watcher, done = std::move(done)] {
        watcher->deleteLater();
        const QDBusPendingReply<Items, Items> unlockedAndLocked = *watcher;
        done(unlockedAndLocked.isValid() && !unlockedAndLocked.argumentAt<1>().isEmpty());
    };
    // With no bus the call has failed already, and no signal follows.
    if (QDBusConnection::sessionBus().isConnected())
        QObject::connect(watcher, &QDBusPendingCallWatcher::finished, context, take);
    else
        later(context, take);
}

#else

void isLockedAway(const QString & /*service*/, const QString & /*key*/, QObject *context,
                  std::function<void(bool)> done)
{
    deliver(context, std::move(done), false);
}

#endif

} // namespace mcpdesk::secrets::keychain

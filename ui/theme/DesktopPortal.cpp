#include "ui/theme/DesktopPortal.h"

#ifdef QT_DBUS_LIB
#include <QDBusConnection>
#include <QDBusMessage>

namespace mcpdesk::ui {
namespace {
constexpr const char *portalPath = "/org/freedesktop/portal/desktop";
constexpr const char *portalSettings = "org.freedesktop.portal.Settings";
constexpr const char *appearanceGroup = "org.freedesktop.appearance";
constexpr const char *schemeKey = "color-scheme";
} // namespace

DesktopPortal::DesktopPortal(QObject *parent) : QObject(parent)
{
    // Qt D-Bus takes slots only by name, and must know the types in them.
    qRegisterMetaType<QDBusVariant>();
    QDBusConnection bus = QDBusConnection::sessionBus();
    QDBusMessage read =
        QDBusMessage::createMethodCall("org.freedesktop.portal.Desktop", portalPath, portalSettings, "Read");
    read.setAutoStartService(false);
    bus.callWithCallback(read << appearanceGroup << schemeKey, this, SLOT(takeScheme(QDBusVariant)));
    bus.connect({}, portalPath, portalSettings, "SettingChanged", this,
                SLOT(takeSetting(QString, QString, QDBusVariant)));
}

void DesktopPortal::takeScheme(const QDBusVariant &scheme)
{
    constexpr uint dark = 1;
    // Read wraps the number twice, and SettingChanged once.
    if (scheme.variant().metaType() == QMetaType::fromType<QDBusVariant>())
        takeScheme(scheme.variant().value<QDBusVariant>());
    else
        emit prefersDark(scheme.variant().toUInt() == dark);
}

void DesktopPortal::takeSetting(const QString &group, const QString &key, const QDBusVariant &value)
{
    if (group == appearanceGroup && key == schemeKey)
        takeScheme(value);
}

} // namespace mcpdesk::ui
#endif

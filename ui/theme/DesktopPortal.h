#pragma once

#include <QObject>

#ifdef QT_DBUS_LIB
#include <QDBusVariant>

namespace mcpdesk::ui {

/// A Linux desktop's choice of light or dark, which Qt reports by itself only from 6.5.
class DesktopPortal : public QObject {
    Q_OBJECT

public:
    explicit DesktopPortal(QObject *parent);

signals:
    void prefersDark(bool dark);

private slots:
    void takeScheme(const QDBusVariant &scheme);
    void takeSetting(const QString &group, const QString &key, const QDBusVariant &value);
};

} // namespace mcpdesk::ui
#endif

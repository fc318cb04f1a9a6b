#include "ui/theme/ThemeState.h"

#include "ui/theme/DesktopPortal.h"

#include <QGuiApplication>
#include <QPalette>
#include <QStyleHints>

namespace mcpdesk::ui {

ThemeState &ThemeState::instance()
{
    static auto *state = new ThemeState(qApp);
    return *state;
}

ThemeState::ThemeState(QObject *parent)
    : QObject(parent), m_systemDark(QGuiApplication::palette().window().color().lightness() < 128), m_dark(m_systemDark)
{
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    const auto follow = [this](Qt::ColorScheme scheme) {
        if (scheme != Qt::ColorScheme::Unknown)
            setSystemDark(scheme == Qt::ColorScheme::Dark);
    };
    follow(QGuiApplication::styleHints()->colorScheme());
    connect(QGuiApplication::styleHints(), &QStyleHints::colorSchemeChanged, this, follow);
#elif defined(QT_DBUS_LIB)
    connect(new DesktopPortal(this), &DesktopPortal::prefersDark, this, &ThemeState::setSystemDark);
#endif
}

void ThemeState::setAppearance(Appearance appearance)
{
    m_appearance = appearance;
    const bool dark = appearance == Appearance::System ? m_systemDark : appearance == Appearance::Dark;
    if (std::exchange(m_dark, dark) != dark)
        emit changed();
}

void ThemeState::setSystemDark(bool dark)
{
    m_systemDark = dark;
    setAppearance(m_appearance);
}

} // namespace mcpdesk::ui

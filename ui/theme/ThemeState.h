#pragma once

#include "ui/theme/Theme.h"

#include <QObject>

namespace mcpdesk::ui {

/// Whether the application is light or dark, from the user's choice and the desktop's.
class ThemeState : public QObject {
    Q_OBJECT

public:
    static ThemeState &instance();

    void setAppearance(Appearance appearance);
    bool isDark() const { return m_dark; }

signals:
    void changed();

private:
    explicit ThemeState(QObject *parent);
    void setSystemDark(bool dark);

    Appearance m_appearance = Appearance::System;
    bool m_systemDark;
    bool m_dark;
};

} // namespace mcpdesk::ui

#pragma once

#include "app/base/Error.h"

#include <QWidget>

class QLineEdit;

namespace mcpdesk::ui {

class Banner;
class MainWindow;

/// The three ways to a first server: an address or a snippet, the practice servers, or an import.
class WelcomePage : public QWidget {
    Q_OBJECT

public:
    explicit WelcomePage(MainWindow &window);

    /// Shows an address that could not be used, for the user to correct.
    void showRefused(const QString &address, const Error &error);

private:
    void connectTyped();

    MainWindow &m_window;
    QLineEdit *m_address;
    Banner *m_banner;
};

} // namespace mcpdesk::ui

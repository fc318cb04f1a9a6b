#pragma once

#include "app/base/Error.h"

#include <QMainWindow>

namespace mcpdesk::ui {

/// What a shared widget may ask of the window around it. Pages see more of that window, as a Shell.
class NoticeWindow : public QMainWindow {
    Q_OBJECT

public:
    /// A short message that fades; with `actionText`, it has a button.
    virtual void toast(const QString &text, const QString &actionText = {}, std::function<void()> action = {}) = 0;
    /// Carries out an error's remedy on the current server.
    virtual void applyRemedy(const Error &error) = 0;
    virtual void showExchange(ExchangeId id) = 0;
};

/// The window of that class that holds `widget`, even across a dialog; null where there is none.
template <class Window> Window *windowAround(const QWidget *widget)
{
    for (QWidget *parent = widget->parentWidget(); parent; parent = parent->parentWidget()) {
        if (auto *window = qobject_cast<Window *>(parent))
            return window;
    }
    return nullptr;
}

} // namespace mcpdesk::ui

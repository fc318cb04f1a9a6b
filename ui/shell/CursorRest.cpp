#include "ui/shell/CursorRest.h"

#include <QGuiApplication>
#include <QStyleHints>
#include <QWindow>

namespace mcpdesk::ui {
namespace {
constexpr int steadyCursor = 0;
constexpr int platformsCursor = -1;
} // namespace

CursorRest::CursorRest(QWindow &window, std::chrono::milliseconds after)
{
    m_rest.setSingleShot(true);
    m_rest.callOnTimeout([] { QGuiApplication::styleHints()->setCursorFlashTime(steadyCursor); });
    m_rest.start(after);
    window.installEventFilter(this);
}

bool CursorRest::eventFilter(QObject * /*watched*/, QEvent *event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::KeyPress || type == QEvent::MouseButtonPress || type == QEvent::FocusIn) {
        QGuiApplication::styleHints()->setCursorFlashTime(platformsCursor);
        m_rest.start();
    }
    return false;
}

} // namespace mcpdesk::ui

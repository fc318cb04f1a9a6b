#include "ui/widgets/HeldKey.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPointer>

namespace mcpdesk::ui {
namespace {

/// X11 gives a repeat's release and press the same time. No finger is this quick.
constexpr quint64 longestRepeatGapMs = 10;

class HeldKeyFilter : public QObject {
public:
    using QObject::QObject;

protected:
    bool eventFilter(QObject * /*watched*/, QEvent *event) override
    {
        const QEvent::Type type = event->type();
        if (type != QEvent::KeyRelease && type != QEvent::KeyPress && type != QEvent::ShortcutOverride)
            return false;
        auto *key = static_cast<QKeyEvent *>(event);
        if (key->key() != Qt::Key_Return && key->key() != Qt::Key_Enter && key->key() != Qt::Key_Space)
            return false;
        if (type == QEvent::KeyRelease) {
            m_released = key->timestamp();
            return false;
        }
        if (key->isAutoRepeat() || (m_released != 0 && key->timestamp() - m_released <= longestRepeatGapMs)) {
            // An accepted ShortcutOverride keeps the key from every shortcut.
            key->accept();
            return true;
        }
        qApp->removeEventFilter(this);
        return false;
    }

private:
    quint64 m_released = 0;
};

} // namespace

void ignoreHeldKey()
{
    static QPointer<HeldKeyFilter> filter;
    if (!filter)
        filter = new HeldKeyFilter(qApp);
    qApp->installEventFilter(filter);
}

} // namespace mcpdesk::ui

#pragma once

#include <QTimer>

class QWindow;

namespace mcpdesk::ui {

/// Stops the text cursor blinking a while after the last key or click in a window, so that an idle one never wakes.
class CursorRest : public QObject {
public:
    explicit CursorRest(QWindow &window, std::chrono::milliseconds after = std::chrono::seconds(10));

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    QTimer m_rest;
};

} // namespace mcpdesk::ui

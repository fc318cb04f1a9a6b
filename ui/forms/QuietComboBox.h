#pragma once

#include <QComboBox>
#include <QWheelEvent>

namespace mcpdesk::ui {

/// A drop-down that fits a narrow column, and whose value stays put while the form scrolls under the pointer.
class QuietComboBox : public QComboBox {
public:
    QuietComboBox()
    {
        setFocusPolicy(Qt::StrongFocus);
        setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
        setMinimumContentsLength(4);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    }

    /// Qt's own hint grows with the placeholder.
    QSize minimumSizeHint() const override { return {0, QComboBox::minimumSizeHint().height()}; }

protected:
    void wheelEvent(QWheelEvent *event) override { event->ignore(); }
};

} // namespace mcpdesk::ui

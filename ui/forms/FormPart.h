#pragma once

#include <QLayout>
#include <QWidget>

namespace mcpdesk::ui {

/// A widget that holds fields. Its height follows from the width that it gets, so its size hint does not, as
/// QWidget's does, wrap every description inside at another width.
class FormPart : public QWidget {
public:
    QSize sizeHint() const override { return layout() ? layout()->sizeHint() : QSize(); }
};

} // namespace mcpdesk::ui

#pragma once

#include "ui/widgets/Labels.h"

#include <QHash>

namespace mcpdesk::ui {

/// A hint that remembers its measures. Whenever a row changes, the layouts ask every description in the form for its
/// height at several widths, and QLabel would shape the text anew for each answer.
class FieldDescription : public Label {
public:
    static constexpr qsizetype longestText = 240;

    FieldDescription();

    /// Cuts a long paragraph short, and keeps the whole for the tool tip.
    void showText(const QString &paragraph);

    QSize sizeHint() const override { return minimumSizeHint(); }
    int heightForWidth(int width) const override;

private:
    int m_unwrappedWidth = 0;
    mutable QHash<int, int> m_heights; ///< By width.
};

} // namespace mcpdesk::ui

#include "ui/forms/FieldDescription.h"

namespace mcpdesk::ui {

FieldDescription::FieldDescription() : Label({}, Font::Small, Color::Muted)
{
    wrapped();
}

void FieldDescription::showText(const QString &paragraph)
{
    const bool isCut = paragraph.size() > longestText;
    const QString shown = isCut ? QString(paragraph.first(longestText) + u'…') : paragraph;
    setToolTip(isCut ? plainToolTip(paragraph) : QString());
    if (shown == text())
        return;
    m_unwrappedWidth = fontMetrics().horizontalAdvance(shown) + space::xs;
    m_heights.clear();
    setText(shown);
}

int FieldDescription::heightForWidth(int width) const
{
    constexpr qsizetype mostWidths = 8;
    if (width >= m_unwrappedWidth)
        return fontMetrics().height();
    if (!m_heights.contains(width)) {
        if (m_heights.size() == mostWidths)
            m_heights.clear();
        m_heights.insert(width, Label::heightForWidth(width));
    }
    return m_heights.value(width);
}

} // namespace mcpdesk::ui

#include "ui/theme/Paint.h"

#include <QPainter>
#include <QStyle>

namespace mcpdesk::ui {

void paintBox(QPainter &painter, const QRect &rect, const QColor &fill, const QColor &border, qreal radius)
{
    const qreal inset = border.isValid() ? 0.5 : 0;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(border.isValid() ? QPen(border) : QPen(Qt::NoPen));
    painter.setBrush(fill.isValid() ? QBrush(fill) : QBrush());
    painter.drawRoundedRect(QRectF(rect).adjusted(inset, inset, -inset, -inset), radius, radius);
    painter.restore();
}

void paintFloating(QPainter &painter, const QRect &rect)
{
    constexpr int radius = 10;
    constexpr int drop = 3;
    for (int reach = 1; reach <= shadowExtent - drop; ++reach)
        paintBox(painter, rect.adjusted(-reach, drop - reach, reach, drop + reach), QColor(0, 0, 0, isDark() ? 10 : 3),
                 {}, radius + reach);
    paintBox(painter, rect, color(Color::Surface), color(Color::ControlBorder), radius);
}

void paintIcon(QPainter &painter, const QRect &rect, const QString &name, Color tint, int extent)
{
    icon(name, tint).paint(&painter, QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {extent, extent}, rect));
}

void paintDot(QPainter &painter, const QRect &rect, Tone tone)
{
    const QRect dot = QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {8, 8}, rect);
    if (tone == Tone::Neutral)
        paintBox(painter, dot, {}, color(Color::Muted), 4);
    else
        paintBox(painter, dot, color(ink(tone)), {}, 4);
}

void paintText(QPainter &painter, const QRect &rect, const QString &text, Font role, Color tint,
               Qt::Alignment alignment)
{
    painter.save();
    painter.setFont(font(role));
    painter.setPen(color(tint));
    // No glyph is narrower than two pixels, so the rest need not be measured.
    const QString shown =
        painter.fontMetrics().elidedText(text.left(rect.width() / 2 + 1), Qt::ElideRight, rect.width());
    painter.drawText(rect, (alignment | Qt::AlignVCenter).toInt() | Qt::TextSingleLine, shown);
    painter.restore();
}

QSize badgeSize(const QString &text)
{
    return {QFontMetrics(font(Font::SmallStrong)).horizontalAdvance(text) + 12, 18};
}

QRect paintBadge(QPainter &painter, const QRect &rect, const QString &text, Tone tone, Qt::Alignment side)
{
    const QRect box =
        QStyle::alignedRect(Qt::LeftToRight, side | Qt::AlignVCenter, badgeSize(text).boundedTo(rect.size()), rect);
    paintBox(painter, box, wash(tone), {}, 5);
    paintText(painter, box.adjusted(2, 0, -2, 0), text, Font::SmallStrong, ink(tone), Qt::AlignHCenter);
    return box;
}

} // namespace mcpdesk::ui

#pragma once

#include "ui/theme/Theme.h"

#include <QRect>

class QPainter;

// The shapes that the style, widgets and item delegates share.
namespace mcpdesk::ui {

/// A rounded box with a one-pixel border. Either colour may be invalid, for none.
void paintBox(QPainter &painter, const QRect &rect, const QColor &fill, const QColor &border = {},
              qreal radius = cornerRadius);
constexpr int shadowExtent = 12;
/// A box that floats above the page, with a shadow that reaches shadowExtent beyond `rect`.
void paintFloating(QPainter &painter, const QRect &rect);
/// The named icon, centred in `rect`.
void paintIcon(QPainter &painter, const QRect &rect, const QString &name, Color tint = Color::Muted,
               int extent = iconExtent);
/// A status dot, centred in `rect`; hollow for Tone::Neutral.
void paintDot(QPainter &painter, const QRect &rect, Tone tone);
/// One line of plain text, elided to fit and centred vertically.
void paintText(QPainter &painter, const QRect &rect, const QString &text, Font role = Font::Body,
               Color tint = Color::Text, Qt::Alignment alignment = Qt::AlignLeft);

QSize badgeSize(const QString &text);
/// A badge at one side of `rect`, centred vertically. Returns where it went.
QRect paintBadge(QPainter &painter, const QRect &rect, const QString &text, Tone tone,
                 Qt::Alignment side = Qt::AlignLeft);

} // namespace mcpdesk::ui

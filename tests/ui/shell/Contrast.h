#pragma once

#include "ui/theme/Theme.h"

#include <QPaintEngine>
#include <QPainter>
#include <QWidget>
#include <cmath>

namespace mcpdesk::test {

/// WCAG 2 asks this of text at level AA.
constexpr double leastContrast = 4.5;

inline double contrastOf(const QColor &text, const QColor &ground)
{
    const auto luminance = [](const QColor &color) {
        const auto linear = [](double part) {
            return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
        };
        return 0.2126 * linear(color.redF()) + 0.7152 * linear(color.greenF()) + 0.0722 * linear(color.blueF());
    };
    const double ratio = (luminance(text) + 0.05) / (luminance(ground) + 0.05);
    return qMax(ratio, 1 / ratio);
}

/// Draws nothing, and notes each run of text that is drawn on it, whichever widget or delegate draws it.
class TextRecorder : public QPaintDevice, public QPaintEngine {
public:
    struct Run {
        QString text;
        QColor color;
        QRect place;
    };

    explicit TextRecorder(QSize size) : QPaintEngine(AllFeatures), m_blank(size, QImage::Format_Mono) {}

    QList<Run> runs;

    QPaintEngine *paintEngine() const override { return const_cast<TextRecorder *>(this); }
    bool begin(QPaintDevice * /*device*/) override { return true; }
    bool end() override { return true; }
    Type type() const override { return User; }
    void updateState(const QPaintEngineState & /*state*/) override {}
    void drawPath(const QPainterPath & /*path*/) override {}
    void drawPolygon(const QPointF * /*points*/, int /*count*/, PolygonDrawMode /*mode*/) override {}
    using QPaintEngine::drawPolygon;
    void drawPixmap(const QRectF & /*to*/, const QPixmap & /*pixmap*/, const QRectF & /*from*/) override {}

    void drawTextItem(const QPointF &origin, const QTextItem &item) override
    {
        const QRectF box(origin.x(), origin.y() - item.ascent(), item.width(), item.ascent() + item.descent());
        const QRect place = state->transform().mapRect(box).toRect();
        const bool shown = (systemClip().isEmpty() || systemClip().boundingRect().contains(place)) &&
                           (!painter()->hasClipping() || painter()->clipBoundingRect().contains(box.center()));
        if (shown)
            runs.append(Run{item.text(), state->pen().color(), place});
    }

protected:
    int metric(PaintDeviceMetric which) const override
    {
        return which == PdmDepth                    ? 32
               : which == PdmWidth                  ? m_blank.width()
               : which == PdmHeight                 ? m_blank.height()
               : which == PdmDevicePixelRatio       ? 1
               : which == PdmDevicePixelRatioScaled ? static_cast<int>(devicePixelRatioFScale())
                                                    : m_blank.logicalDpiX();
    }

private:
    QImage m_blank;
};

inline QColor commonestColor(const QImage &image, const QRect &place)
{
    QHash<QRgb, int> counts;
    const QRect part = place & image.rect();
    for (int y = part.top(); y <= part.bottom(); y += 2) {
        for (int x = part.left(); x <= qMin(part.right(), part.left() + 40); ++x)
            ++counts[image.pixel(x, y)];
    }
    return counts.isEmpty() ? QColor() : QColor(std::max_element(counts.begin(), counts.end()).key());
}

/// By "text colour on ground colour", one text that `top` draws so. `top` is a window, or covers its window.
/// Disabled controls are exempt from WCAG.
inline QMap<QString, std::pair<double, QString>> paintedPairs(QWidget &top)
{
    const QImage picture = top.window()->grab().toImage().scaled(top.size());
    TextRecorder recorder(top.size());
    top.render(&recorder);
    QMap<QString, std::pair<double, QString>> pairs;
    for (const TextRecorder::Run &run : std::as_const(recorder.runs)) {
        const QColor ground = commonestColor(picture, run.place);
        if (ground.isValid() && run.place.width() > 8 && run.color != color(ui::Color::Disabled))
            pairs.insert(run.color.name() + " on " + ground.name(), {contrastOf(run.color, ground), run.text});
    }
    return pairs;
}

} // namespace mcpdesk::test

#include "ui/pages/diagnose/LatencyPlot.h"

#include "ui/theme/Paint.h"

#include <QPainter>
#include <cmath>

namespace mcpdesk::ui {
namespace {

/// 1, 2, 4, 6, 8 or 10 times a power of ten, so that its half is round too.
double roundedUp(double value)
{
    const double magnitude = std::pow(10, std::floor(std::log10(value)));
    return value <= magnitude ? magnitude : 2 * magnitude * std::ceil(value / magnitude / 2);
}

} // namespace

LatencyPlot::LatencyPlot()
{
    setAccessibleName(Tr::tr("Time of each call"));
    setMinimumHeight(120);
}

void LatencyPlot::setReport(const checks::BenchReport &report, int count)
{
    m_samples = report.samples;
    m_percentiles = report.percentiles();
    m_count = count;
    update();
}

void LatencyPlot::paintEvent(QPaintEvent * /*event*/)
{
    if (m_samples.isEmpty())
        return;
    constexpr int gutter = 56;
    constexpr int line = 16;
    QPainter painter(this);
    const QRect area = rect().adjusted(gutter, line / 2, -32, -line - space::xs);
    const double top =
        roundedUp(std::max(std::ranges::max(m_samples, {}, &checks::BenchSample::milliseconds).milliseconds, 1.0));
    const auto heightOf = [&](double milliseconds) {
        return area.bottom() - qRound(milliseconds / top * (area.height() - 1));
    };
    for (const double level : {0.0, top / 2, top}) {
        painter.fillRect(area.left(), heightOf(level), area.width(), 1, color(Color::Border));
        paintText(painter, {0, heightOf(level) - line / 2, gutter - space::s, line}, Tr::tr("%1 ms").arg(level),
                  Font::Small, Color::Muted, Qt::AlignRight);
    }
    const QRect axis(area.left(), area.bottom() + space::xs, area.width(), line);
    paintText(painter, axis, Tr::tr("call 1"), Font::Small, Color::Muted);
    paintText(painter, axis, QString::number(m_count), Font::Small, Color::Muted, Qt::AlignRight);
    paintSamples(painter, area, top);

    int lowestLabel = height();
    for (const auto &[name, milliseconds] : m_percentiles) {
        if (name != u"p50" && name != u"p95")
            continue;
        const int y = heightOf(milliseconds);
        painter.setPen(QPen(color(Color::Muted), 1, Qt::DashLine));
        painter.drawLine(area.left(), y, area.right(), y);
        lowestLabel = std::min(y - line / 2, lowestLabel - line + space::xs);
        paintText(painter, {area.right() + space::xs, lowestLabel, 28, line}, name, Font::Small, Color::Muted);
    }
}

void LatencyPlot::paintSamples(QPainter &painter, const QRect &area, double top) const
{
    // Where calls outnumber pixels, a bar stands for the slowest of several, and is red if any of them failed.
    const int bars = std::min(m_count, std::max(area.width(), 1));
    std::vector<checks::BenchSample> worst(bars);
    for (qsizetype index = 0; index < m_samples.size(); ++index) {
        checks::BenchSample &bar = worst[index * bars / m_count];
        bar = {std::max(bar.milliseconds, m_samples[index].milliseconds), bar.failed || m_samples[index].failed};
    }
    const double step = static_cast<double>(area.width()) / bars;
    for (int index = 0; index < bars; ++index) {
        const double tall = worst[index].milliseconds / top * (area.height() - 1);
        const QRectF bar(area.left() + index * step, area.bottom() - tall, step > 3 ? step - 1 : step, tall);
        painter.fillRect(bar, color(worst[index].failed ? Color::DangerFill : Color::AccentFill));
    }
}

} // namespace mcpdesk::ui

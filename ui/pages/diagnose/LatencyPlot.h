#pragma once

#include "app/checks/Bench.h"

#include <QWidget>

namespace mcpdesk::ui {

/// Each call's time in the order in which they ended, with lines at the median and the 95th percentile.
class LatencyPlot : public QWidget {
public:
    LatencyPlot();

    /// `count` is the number of calls that the width stands for.
    void setReport(const checks::BenchReport &report, int count);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    void paintSamples(QPainter &painter, const QRect &area, double top) const;

    QList<checks::BenchSample> m_samples;
    QList<std::pair<QString, double>> m_percentiles;
    int m_count = 1;
};

} // namespace mcpdesk::ui

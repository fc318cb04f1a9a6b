#include "tests/bench/wide-window/Stopwatch.h"

#include "app/json/Value.h"
#include "tests/harness/Test.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QPixmap>
#include <QScreen>
#include <QTextStream>
#include <sys/resource.h>

namespace mcpdesk::bench {
namespace {

constexpr int probeMs = 2;

double peakMiB()
{
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1024;
}

void timeAndWatch(const QString &name, const std::function<void()> &action, const Condition &done, int aftermathMs)
{
    QElapsedTimer clock;
    const auto now = [&clock] { return static_cast<double>(clock.nsecsElapsed()) / 1e6; };
    std::optional<double> took;
    double probed = 0;
    double stall = 0;
    waitFor([&] {
        if (!clock.isValid()) {
            clock.start();
            action();
        }
        if (!took && done()) {
            QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
            QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
            took = now();
        }
        const double earlier = std::exchange(probed, now());
        stall = std::max(stall, probed - earlier);
        return took && probed > *took + aftermathMs;
    });
    using json::Value;
    QTextStream(stdout) << json::print(Value::object({{"step", name},
                                                      {"ms", Value::real(*took)},
                                                      {"stall", Value::real(stall)},
                                                      {"mib", Value::real(peakMiB())}}))
                        << '\n';
    if (const QString folder = qEnvironmentVariable("MCPDESK_SHOTS"); !folder.isEmpty())
        QGuiApplication::primaryScreen()->grabWindow().save(folder + '/' + name + ".png");
}

} // namespace

void waitFor(const Condition &done)
{
    QEventLoop loop;
    QTimer probe;
    probe.setTimerType(Qt::PreciseTimer);
    probe.callOnTimeout([&] {
        if (done())
            loop.quit();
    });
    probe.start(probeMs);
    QTimer::singleShot(test::patienceMs, &loop, [] { qFatal("The window never got there."); });
    loop.exec();
}

void timeStep(const QString &name, const std::function<void()> &action, const Condition &done)
{
    constexpr int untilTrafficIsStoredMs = 300;
    timeAndWatch(name, action, done, untilTrafficIsStoredMs);
}

void timeEdit(const QString &name, const std::function<void()> &action)
{
    constexpr int untilCheckedMs = 700;
    timeAndWatch(name, action, [] { return true; }, untilCheckedMs);
}

} // namespace mcpdesk::bench

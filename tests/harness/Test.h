#pragma once

#include "app/json/Value.h"

#include <QEventLoop>
#include <QTest>
#include <QTimer>
#include <optional>

/// Ends an XTest.cpp, before its `#include "XTest.moc"`.
#define MCPDESK_TEST(Class)                                                                                            \
    static const bool registered##Class = mcpdesk::test::add(#Class, []() -> QObject * { return new (Class); });

/// Like QVERIFY on a Result, and prints its error.
#define VERIFY_OK(result)                                                                                              \
    do {                                                                                                               \
        const auto &checked = (result);                                                                                \
        QVERIFY2(checked, checked ? "" : qPrintable(checked.error().toString()));                                      \
    } while (false)

/// Checks that a QString or QByteArray holds a part, and prints the whole if not.
#define VERIFY_CONTAINS(whole, part)                                                                                   \
    do {                                                                                                               \
        const QString searched(whole);                                                                                 \
        QVERIFY2(searched.contains(part), qPrintable(searched));                                                       \
    } while (false)

// moc cannot read raw string literals, and loses the test class if one stands in a macro that it knows.
// For the same reason, a test file declares its class first and defines the functions below it.
#ifdef Q_MOC_RUN
#undef QCOMPARE
#undef QVERIFY
#undef QVERIFY2
#undef QTRY_COMPARE
#undef QTRY_VERIFY
#undef QTRY_COMPARE_WITH_TIMEOUT
#undef QTRY_VERIFY_WITH_TIMEOUT
#undef VERIFY_OK
#undef VERIFY_CONTAINS
#endif

namespace mcpdesk::test {

/// How long a test waits for an event before it fails. Generous, since it is no measure of speed.
constexpr int patienceMs = 60'000;

bool add(const char *name, QObject *(*create)());
/// Runs the class that the first argument names; the rest go to Qt Test.
int run(QStringList arguments);
/// Makes ctest report this class as skipped. Call it beside QSKIP.
void reportSkipped();

/// JSON that the test knows to be valid.
json::Value parsed(const QByteArray &text);

/// Starts asynchronous work with `start(context, done)` and waits for its result.
template <class T = void, class Start> Result<T> await(Start start)
{
    std::optional<Result<T>> outcome;
    QEventLoop loop;
    QTimer::singleShot(patienceMs, &loop, &QEventLoop::quit);
    start(&loop, Callback<T>([&](Result<T> result) {
        outcome.emplace(std::move(result));
        loop.quit();
    }));
    if (!outcome)
        loop.exec();
    if (!outcome)
        qFatal("The awaited callback was never called.");
    return std::move(*outcome);
}

} // namespace mcpdesk::test

namespace mcpdesk::json {
/// Lets QCOMPARE print values.
inline char *toString(const Value &value)
{
    return qstrdup(value.exists() ? print(value).constData() : "(missing)");
}
} // namespace mcpdesk::json

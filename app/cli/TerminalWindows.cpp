#include "app/base/Async.h"
#include "app/cli/Terminal.h"

#include <QCoreApplication>
#include <QPointer>
#include <array>
#include <atomic>
#include <cstdio>
#include <fcntl.h>
#include <io.h>
#include <qt_windows.h>

namespace mcpdesk::cli {
namespace {

HANDLE handleOf(Stream stream)
{
    static constexpr std::array names{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    return GetStdHandle(names.at(static_cast<size_t>(stream)));
}

void setConsoleFlag(Stream stream, DWORD flag, bool on)
{
    DWORD mode = 0;
    if (GetConsoleMode(handleOf(stream), &mode))
        SetConsoleMode(handleOf(stream), on ? mode | flag : mode & ~flag);
}

/// The console has no call that measures text, so this goes by Unicode's scripts.
int cellsOf(char32_t character)
{
    if (QChar::isMark(character) || QChar::category(character) == QChar::Other_Format)
        return 0;
    static constexpr std::array wideScripts{QChar::Script_Han, QChar::Script_Hiragana, QChar::Script_Katakana,
                                            QChar::Script_Hangul};
    const bool fullWidthForm =
        (character >= 0x3000 && character <= 0x30ff) || (character > 0xff00 && character <= 0xff60);
    const bool emoji = character >= 0x1f300 && character <= 0x1faff;
    return fullWidthForm || emoji || std::ranges::count(wideScripts, QChar::script(character)) > 0 ? 2 : 1;
}

/// One character at a time, which leaves the next line to the next question.
std::optional<QString> waitForLine()
{
    const HANDLE input = handleOf(Stream::In);
    DWORD count = 0;
    QString line;
    if (isTerminal(Stream::In)) {
        for (wchar_t unit = 0; unit != L'\n' && ReadConsoleW(input, &unit, 1, &count, nullptr) && count > 0;)
            line += QChar(unit);
    } else {
        QByteArray bytes;
        for (char byte = 0; byte != '\n' && ReadFile(input, &byte, 1, &count, nullptr) && count > 0;)
            bytes += byte;
        line = QString::fromUtf8(bytes);
    }
    if (line.isEmpty())
        return std::nullopt;
    return line.remove(u'\r').remove(u'\n');
}

/// Never destroyed, which would wait for a line.
QThreadPool *lineThread()
{
    static QThreadPool *const pool = [] {
        auto *thread = new QThreadPool;
        thread->setMaxThreadCount(1);
        return thread;
    }();
    return pool;
}

struct InterruptTarget {
    QPointer<QObject> context;
    std::function<void()> handler;
    std::atomic_flag struck;
};

InterruptTarget &interruptTarget()
{
    static InterruptTarget target;
    return target;
}

/// Runs on a thread of its own.
BOOL WINAPI noteInterrupt(DWORD event)
{
    if (interruptTarget().struck.test_and_set())
        return FALSE;
    later(QCoreApplication::instance(), [] {
        if (interruptTarget().context)
            interruptTarget().handler();
    });
    // After a closed console the process ends as soon as this returns, or else in five seconds.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

} // namespace

void prepareStreams()
{
    _setmode(_fileno(stdin), _O_BINARY);
    for (const Stream stream : {Stream::Out, Stream::Err})
        setConsoleFlag(stream, ENABLE_VIRTUAL_TERMINAL_PROCESSING, true);
}

bool survivesDecoding(const char *)
{
    // Qt reads the arguments as UTF-16, and not from argv.
    return true;
}

bool isTerminal(Stream stream)
{
    DWORD mode = 0;
    return GetConsoleMode(handleOf(stream), &mode) != 0;
}

std::optional<int> terminalWidth(Stream stream)
{
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    if (!GetConsoleScreenBufferInfo(handleOf(stream), &screen))
        return std::nullopt;
    return screen.srWindow.Right - screen.srWindow.Left + 1;
}

qsizetype displayWidth(const QString &text)
{
    qsizetype width = 0;
    for (const uint character : text.toUcs4())
        width += cellsOf(character);
    return width;
}

std::optional<QString> writeAll(Stream stream, const QByteArray &bytes)
{
    DWORD count = 0;
    // A console would read bytes in its own code page.
    const QString text = isTerminal(stream) ? QString::fromUtf8(bytes) : QString();
    if (text.isEmpty()
            ? WriteFile(handleOf(stream), bytes.constData(), static_cast<DWORD>(bytes.size()), &count, nullptr)
            : WriteConsoleW(handleOf(stream), text.utf16(), static_cast<DWORD>(text.size()), &count, nullptr))
        return std::nullopt;
    const DWORD error = GetLastError();
    return error == ERROR_NO_DATA || error == ERROR_BROKEN_PIPE ? QString() : qt_error_string(static_cast<int>(error));
}

void readLine(QObject *context, std::function<void(std::optional<QString>)> done, Echo echo)
{
    auto *waiting = new QObject(context);
    setConsoleFlag(Stream::In, ENABLE_ECHO_INPUT, echo == Echo::On);
    QObject::connect(waiting, &QObject::destroyed, [] {
        CancelIoEx(handleOf(Stream::In), nullptr);
        setConsoleFlag(Stream::In, ENABLE_ECHO_INPUT, true);
    });
    const auto take = [context, waiting, echo, done = std::move(done)](const std::optional<QString> &line) {
        if (echo == Echo::Off && isTerminal(Stream::In))
            writeAll(Stream::Err, "\n");
        // The next question may follow at once, so this one's read is put away first.
        later(context, [waiting = QPointer(waiting), done, line] {
            delete waiting;
            done(line);
        });
    };
    inBackground(waiting, waitForLine, take, lineThread());
}

void catchInterrupts(QObject *context, std::function<void()> handler)
{
    interruptTarget().context = context;
    interruptTarget().handler = std::move(handler);
    SetConsoleCtrlHandler(noteInterrupt, TRUE);
}

bool wasInterrupted()
{
    return interruptTarget().struck.test();
}

} // namespace mcpdesk::cli

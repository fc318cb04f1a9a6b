#include "app/cli/Terminal.h"

#include <QSocketNotifier>
#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <clocale>
#include <csignal>
#include <cwchar>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#ifdef Q_OS_MACOS
#include <xlocale.h>
#endif

namespace mcpdesk::cli {
namespace {

std::array<int, 2> interruptPipe{-1, -1};
std::atomic<bool> interruptSeen = false;

void noteInterrupt(int signalNumber)
{
    const int savedError = errno;
    interruptSeen = true;
    const auto byte = static_cast<char>(signalNumber);
    [[maybe_unused]] const ssize_t written = ::write(interruptPipe[1], &byte, 1);
    errno = savedError;
}

int cellsOf(char32_t character)
{
    // The output is UTF-8 whatever the user's locale says.
    static locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    locale_t before = uselocale(unicode);
    const int cells = wcwidth(static_cast<wchar_t>(character));
    uselocale(before);
    return std::abs(cells);
}

void setEcho(bool on)
{
    termios settings{};
    if (tcgetattr(STDIN_FILENO, &settings) != 0)
        return;
    settings.c_lflag = on ? (settings.c_lflag | ECHO) & ~ECHONL : (settings.c_lflag & ~ECHO) | ECHONL;
    tcsetattr(STDIN_FILENO, TCSANOW, &settings);
}

} // namespace

void prepareStreams()
{
    std::signal(SIGPIPE, SIG_IGN);
}

bool survivesDecoding(const char *argument)
{
    return QByteArrayView(argument).isValidUtf8();
}

bool isTerminal(Stream stream)
{
    static const std::array<bool, 3> terminals{isatty(0) != 0, isatty(1) != 0, isatty(2) != 0};
    return terminals.at(static_cast<size_t>(stream));
}

std::optional<int> terminalWidth(Stream stream)
{
    winsize size{};
    if (ioctl(static_cast<int>(stream), TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
        return std::nullopt;
    return size.ws_col;
}

qsizetype displayWidth(const QString &text)
{
    if (std::ranges::all_of(text, [](QChar c) { return c.unicode() < 0x80; }))
        return text.size();
    qsizetype width = 0;
    for (const uint character : text.toUcs4())
        width += cellsOf(character);
    return width;
}

std::optional<QString> writeAll(Stream stream, const QByteArray &bytes)
{
    pollfd target{.fd = static_cast<int>(stream), .events = POLLOUT};
    for (qsizetype done = 0; done < bytes.size();) {
        qsizetype count = bytes.size() - done;
        if (interruptSeen) {
            constexpr int stallMs = 1000;
            if (poll(&target, 1, stallMs) == 0)
                return QString();
            count = std::min(count, qsizetype{PIPE_BUF});
        }
        const ssize_t written = ::write(target.fd, bytes.constData() + done, count);
        if (written >= 0)
            done += written;
        else if (errno == EAGAIN)
            poll(&target, 1, -1);
        else if (errno != EINTR)
            return errno == EPIPE ? QString() : qt_error_string(errno);
    }
    return std::nullopt;
}

void readLine(QObject *context, std::function<void(std::optional<QString>)> done, Echo echo)
{
    auto *notifier = new QSocketNotifier(STDIN_FILENO, QSocketNotifier::Read, context);
    if (echo == Echo::Off) {
        setEcho(false);
        QObject::connect(notifier, &QObject::destroyed, [] { setEcho(true); });
    }
    // Byte by byte, which leaves the next line to the next question.
    const auto takeByte = [notifier, done = std::move(done), line = QByteArray()]() mutable {
        char byte = 0;
        const ssize_t count = ::read(STDIN_FILENO, &byte, 1);
        if (count < 0 && (errno == EINTR || errno == EAGAIN))
            return;
        if (count > 0 && byte != '\n') {
            line += byte;
            return;
        }
        const auto answer = count <= 0 && line.isEmpty() ? std::nullopt : std::optional(QString::fromUtf8(line));
        const auto callback = std::move(done);
        delete notifier;
        callback(answer);
    };
    QObject::connect(notifier, &QSocketNotifier::activated, context, takeByte);
}

void catchInterrupts(QObject *context, std::function<void()> handler)
{
    if (pipe(interruptPipe.data()) != 0)
        return;
    for (const int end : interruptPipe)
        fcntl(end, F_SETFD, FD_CLOEXEC);
    auto *notifier = new QSocketNotifier(interruptPipe[0], QSocketNotifier::Read, context);
    QObject::connect(notifier, &QSocketNotifier::activated, context, [handler = std::move(handler)] {
        char signalNumber = 0;
        if (::read(interruptPipe[0], &signalNumber, 1) == 1)
            handler();
    });
    struct sigaction action{};
    action.sa_handler = noteInterrupt;
    // Without SA_RESTART, so that a write to a full pipe returns.
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    // nohup ignores hang-ups on purpose.
    struct sigaction before{};
    if (sigaction(SIGHUP, nullptr, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, nullptr);
}

bool wasInterrupted()
{
    return interruptSeen;
}

} // namespace mcpdesk::cli

#include "app/cli/Output.h"

#include "app/cli/Terminal.h"
#include "app/desk/TerminalText.h"

#include <QDateTime>
#include <QLocale>
#include <array>

namespace mcpdesk::cli {
namespace {

/// A wider cell pushes its own row aside, and not every row.
constexpr qsizetype maxColumnWidth = 64;
constexpr qsizetype leastLastColumnWidth = 24;
constexpr qsizetype columnGap = 2;

struct OutputState {
    std::optional<QString> failure;
    std::function<void()> onFailure;
    bool showsProgress = false;
};

OutputState &outputState()
{
    static OutputState state;
    return state;
}

bool takesEscapes(Stream stream)
{
    return isTerminal(stream) && qgetenv("TERM") != "dumb";
}

QByteArray painted(const Text &text, Stream stream)
{
    static constexpr std::array codes{"", "1", "2", "32", "33", "31", "36"};
    QByteArray bytes = desk::escapedForTerminal(text.text).toUtf8();
    if (text.style == Style::Plain || bytes.isEmpty() || !takesEscapes(stream) ||
        !qEnvironmentVariableIsEmpty("NO_COLOR"))
        return bytes;
    return QByteArray("\033[") + codes.at(static_cast<size_t>(text.style)) + 'm' + bytes + "\033[0m";
}

void put(Stream stream, const QByteArray &bytes)
{
    clearProgress();
    OutputState &state = outputState();
    if (stream == Stream::Out && state.failure)
        return;
    const std::optional<QString> failure = writeAll(stream, bytes);
    if (stream == Stream::Out && failure) {
        state.failure = failure;
        if (state.onFailure)
            state.onFailure();
    }
}

QByteArray paintedLine(const Texts &pieces, Stream stream)
{
    QByteArray line;
    for (const Text &piece : pieces)
        line += painted(piece, stream);
    if (pieces.isEmpty() || !pieces.last().text.endsWith(u'\n'))
        line += '\n';
    return line;
}

QString singleLine(const QString &text)
{
    return desk::escapedForTerminal(text).replace(u'\n', u' ').replace(u'\t', u' ');
}

QString elided(const QString &text, qsizetype width)
{
    if (displayWidth(text) <= width)
        return text;
    qsizetype kept = 0;
    for (qsizetype room = width - 1; kept < text.size();) {
        const qsizetype units = text[kept].isHighSurrogate() ? 2 : 1;
        room -= displayWidth(text.mid(kept, units));
        if (room < 0)
            break;
        kept += units;
    }
    return text.left(kept) + u'…';
}

} // namespace

void printLine(const Text &text)
{
    printPieces({text});
}

void printPieces(const Texts &pieces)
{
    put(Stream::Out, paintedLine(pieces, Stream::Out));
}

void printHeading(const QString &title)
{
    printPieces({"\n", {title, Style::Bold}});
}

void printTable(const QStringList &header, const QList<Texts> &rows)
{
    QList<Texts> all = rows;
    if (!header.isEmpty()) {
        all.prepend({});
        for (const QString &title : header)
            all.first().append({title.toUpper(), Style::Dim});
    }
    QList<qsizetype> widths;
    for (Texts &row : all) {
        widths.resize(std::max(widths.size(), row.size()));
        for (qsizetype column = 0; column < row.size(); ++column) {
            row[column].text = singleLine(row[column].text);
            widths[column] = std::max(widths[column], std::min(displayWidth(row[column].text), maxColumnWidth));
        }
        while (!row.isEmpty() && row.last().text.isEmpty())
            row.removeLast();
    }
    const std::optional<int> screen = terminalWidth(Stream::Out);
    QByteArray bytes;
    for (Texts &row : all) {
        qsizetype used = 0;
        for (qsizetype column = 0; column < row.size(); ++column) {
            Text &cell = row[column];
            if (screen && column == widths.size() - 1)
                cell.text = elided(cell.text, std::max(*screen - used, leastLastColumnWidth));
            const qsizetype width = displayWidth(cell.text);
            const qsizetype padding = std::max(widths[column] - width, qsizetype{0}) + columnGap;
            bytes += painted(cell, Stream::Out).append(column + 1 < row.size() ? padding : 0, ' ');
            used += width + padding;
        }
        bytes += '\n';
    }
    put(Stream::Out, bytes);
}

void printDetails(const QList<std::pair<QString, Text>> &details)
{
    qsizetype width = 0;
    for (const auto &[label, value] : details)
        width = std::max(width, value.text.isEmpty() ? 0 : displayWidth(label) + columnGap);
    for (auto [label, value] : details) {
        value.text.replace(u'\n', u'\n' + QString(width, u' '));
        if (!value.text.isEmpty())
            printPieces({{label + QString(width - displayWidth(label), u' '), Style::Dim}, value});
    }
}

void printJson(const json::Value &value)
{
    // The last value is left for the system to reclaim, since freeing a large one takes longer than printing it.
    static json::Value last;
    last = value;
    if (isTerminal(Stream::Out)) {
        printIndentedJson(value);
        return;
    }
    put(Stream::Out, json::print(value));
    put(Stream::Out, "\n");
}

void printIndentedJson(const json::Value &value)
{
    printLine(QString::fromUtf8(json::print(value, json::Layout::Indented)));
}

void printNote(const Text &text)
{
    put(Stream::Err, paintedLine({text}, Stream::Err));
}

void printWarning(const QString &text)
{
    put(Stream::Err, paintedLine({{Tr::tr("warning: "), Style::Warning}, text}, Stream::Err));
}

void printError(const Error &error)
{
    const QString cause = error.cause.trimmed().replace("\n", "\n       ");
    const QString step = error.step == Step::Input ? QString() : describe(error.step) + ": ";
    put(Stream::Err, paintedLine({{Tr::tr("error: "), Style::Bad}, {step, Style::Bold}, cause}, Stream::Err));
    if (!error.advice.isEmpty())
        printNote("  " + error.advice);
    if (error.exchange != 0)
        printNote({Tr::tr("  The exchange: mcpdesk-cli traffic show %1").arg(error.exchange), Style::Dim});
}

void printQuestion(const QString &question)
{
    put(Stream::Err, painted({question, Style::Bold}, Stream::Err) + ' ');
}

void printProgress(const QString &text)
{
    if (!takesEscapes(Stream::Err))
        return printNote(singleLine(text));
    constexpr int usualWidth = 80;
    const QString line = elided(singleLine(text), terminalWidth(Stream::Err).value_or(usualWidth) - 1);
    put(Stream::Err, painted({line, Style::Dim}, Stream::Err));
    outputState().showsProgress = true;
}

void clearProgress()
{
    if (std::exchange(outputState().showsProgress, false))
        writeAll(Stream::Err, "\r\033[K");
}

void guardLibraryMessages()
{
    // Any thread may call this, so it leaves the progress line alone.
    qInstallMessageHandler([](QtMsgType type, const QMessageLogContext &context, const QString &message) {
        writeAll(Stream::Err, paintedLine({qFormatLogMessage(type, context, message)}, Stream::Err));
    });
}

std::optional<QString> outputFailure()
{
    return outputState().failure;
}

void onOutputFailure(std::function<void()> handler)
{
    outputState().onFailure = std::move(handler);
}

QString shownTime(const QDateTime &time)
{
    return time.toLocalTime().toString(u"yyyy-MM-dd HH:mm");
}

QString shownSize(qint64 bytes)
{
    return QLocale::c().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
}

QString shownDuration(std::optional<qint64> milliseconds)
{
    return milliseconds ? Tr::tr("%1 ms").arg(*milliseconds) : QString();
}

QString firstLine(const QString &text)
{
    return text.trimmed().section(u'\n', 0, 0).trimmed();
}

} // namespace mcpdesk::cli

#pragma once

#include "app/json/Value.h"

class QDateTime;

/// Results go to stdout, and messages to stderr. Any text may be a server's: its control characters are spelled
/// out. Colour is used only at a terminal, and never with NO_COLOR.
namespace mcpdesk::cli {

enum class Style { Plain, Bold, Dim, Good, Warning, Bad, Accent };

struct Text {
    Text(QString text = {}, Style style = Style::Plain) : text(std::move(text)), style(style) {}
    Text(const char *utf8) : text(QString::fromUtf8(utf8)) {}

    QString text;
    Style style = Style::Plain;
};

/// The pieces of one line, or the cells of one row.
using Texts = QList<Text>;

/// Ends with a line break, unless the text does.
void printLine(const Text &text = {});
void printPieces(const Texts &pieces);
/// After an empty line.
void printHeading(const QString &title);
/// One line for each row, in aligned columns. At a terminal the last column is cut to fit. `header` may be empty.
void printTable(const QStringList &header, const QList<Texts> &rows);
/// Labels with their whole values, aligned; a pair with an empty value is left out.
void printDetails(const QList<std::pair<QString, Text>> &details);
/// Indented at a terminal, else on one line.
void printJson(const json::Value &value);
void printIndentedJson(const json::Value &value);

void printNote(const Text &text);
void printWarning(const QString &text);
void printError(const Error &error);
/// Leaves the cursor after `question`.
void printQuestion(const QString &question);
/// At a terminal each replaces the last, and goes when anything else is printed.
void printProgress(const QString &text);
void clearProgress();
/// Qt's own warnings may quote a server, so they are spelled out too.
void guardLibraryMessages();

/// Why stdout takes no more; empty text where its reader has merely left.
std::optional<QString> outputFailure();
/// Called once, when that happens.
void onOutputFailure(std::function<void()> handler);

/// "2027-01-02 09:41", in local time; empty for an invalid one.
QString shownTime(const QDateTime &time);
QString shownSize(qint64 bytes);
QString shownDuration(std::optional<qint64> milliseconds);
/// Up to the first line break.
QString firstLine(const QString &text);

} // namespace mcpdesk::cli

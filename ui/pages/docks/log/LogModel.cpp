#include "ui/pages/docks/log/LogModel.h"

#include "app/desk/Session.h"
#include "app/json/Preview.h"
#include "ui/viewers/ItemViews.h"

#include <QRegularExpression>

namespace mcpdesk::ui {
namespace {

constexpr qsizetype maxShownLogBytes = qsizetype{64} * 1024 * 1024;
constexpr qsizetype logCellLength = 300;

QString logKind(const mcp::LogEntry &entry)
{
    switch (entry.source) {
    case mcp::LogEntry::Source::Stderr:
        return "stderr";
    case mcp::LogEntry::Source::Stdout:
        return "stdout";
    case mcp::LogEntry::Source::Client:
        return "client";
    default:
        return entry.level.left(12);
    }
}

Tone logTone(const mcp::LogEntry &entry)
{
    const qsizetype severity = mcp::logLevels().indexOf(entry.level);
    if (severity >= mcp::logLevels().indexOf("error"))
        return Tone::Danger;
    if (entry.level == u"warning" || entry.source == mcp::LogEntry::Source::Stdout)
        return Tone::Warning;
    return entry.source == mcp::LogEntry::Source::Notification && severity > 0 ? Tone::Accent : Tone::Neutral;
}

QString logText(const mcp::LogEntry &entry)
{
    return entry.logger.isEmpty() ? entry.text : entry.logger + ": " + entry.text;
}

} // namespace

QString LogLine::toString() const
{
    return entry.time.toUTC().toString(Qt::ISODateWithMs) + u' ' + logKind(entry) + u' ' + logText(entry);
}

LogModel::LogModel(QObject *parent) : LiveModel(desk::maxLogEntries, maxShownLogBytes, parent) {}

void LogModel::append(const QList<mcp::LogEntry> &entries)
{
    QList<LogLine> lines;
    lines.reserve(entries.size());
    for (const mcp::LogEntry &entry : entries)
        lines.append({++m_lastId, entry});
    merge(std::move(lines));
}

void LogModel::narrow(const QString &text, const QString &level)
{
    const QStringList hidden = mcp::logLevels().first(std::max<qsizetype>(0, mcp::logLevels().indexOf(level)));
    if (text.isEmpty() && hidden.isEmpty()) {
        setFilter({});
        return;
    }
    setFilter([hidden, words = QStringMatcher(text, Qt::CaseInsensitive)](const LogLine &line, const QList<LogLine> &) {
        if (line.entry.source == mcp::LogEntry::Source::Notification && hidden.contains(line.entry.level))
            return false;
        return words.indexIn(logKind(line.entry) + u' ' + logText(line.entry)) >= 0;
    });
}

qsizetype LogModel::bytesOf(const LogLine &line) const
{
    return qsizetype{sizeof line} + 2 * (line.entry.text.size() + line.entry.logger.size());
}

int LogModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant LogModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const mcp::LogEntry &entry = at(index.row()).entry;
    const int column = index.column();
    if (role == Qt::DisplayRole && column == TextColumn) {
        static const QRegularExpression terminalColors(R"(\e\[[0-9;]*m)");
        const QString start = logText(entry).left(4 * logCellLength).remove(terminalColors);
        return json::plainPreview(QString(start).replace(u'\t', "    "), logCellLength);
    }
    switch (role) {
    case Qt::DisplayRole:
        return column == TimeColumn ? entry.time.toLocalTime().toString(u"HH:mm:ss.zzz") : logKind(entry);
    case toneRole:
        return column == KindColumn ? static_cast<int>(logTone(entry)) : QVariant();
    case Qt::FontRole:
        return font(Font::Mono);
    case Qt::ForegroundRole:
        return color(column == TimeColumn ? Color::Muted : Color::Text);
    default:
        return {};
    }
}

} // namespace mcpdesk::ui

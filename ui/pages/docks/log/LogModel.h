#pragma once

#include "app/mcp/Protocol.h"
#include "ui/pages/docks/LiveModel.h"

namespace mcpdesk::ui {

struct LogLine {
    qint64 id = 0;
    mcp::LogEntry entry;

    /// As it is copied and saved.
    QString toString() const;
};

class LogModel : public LiveModel<LogLine> {
public:
    enum Column { TimeColumn, KindColumn, TextColumn, ColumnCount };

    explicit LogModel(QObject *parent = nullptr);

    void append(const QList<mcp::LogEntry> &entries);
    /// `level` hides the notifications below it; other lines have no level of the server's choosing.
    void narrow(const QString &text, const QString &level);

    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;

protected:
    qsizetype bytesOf(const LogLine &line) const override;

private:
    qint64 m_lastId = 0;
};

} // namespace mcpdesk::ui

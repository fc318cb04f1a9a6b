#pragma once

#include "ui/viewers/text/TextRows.h"

#include <QAbstractScrollArea>

namespace mcpdesk::ui {

class LatestJob;

/// Draws the visible rows of UTF-8 text, wrapped to its width, and keeps a selection of bytes.
class TextCanvas : public QAbstractScrollArea {
    Q_OBJECT

public:
    TextCanvas();

    void setBytes(const QByteArray &utf8, bool isJson);
    const QByteArray &bytes() const { return m_bytes; }
    /// Makes it as tall as its text, up to `rows`.
    void fitHeight(int rows);

    TextMatch selection() const { return {std::min(m_anchor, m_cursor), std::max(m_anchor, m_cursor)}; }
    QByteArray selectedBytes() const;
    /// Scrolls there too.
    void select(TextMatch range);

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;

private:
    void wrap();
    void setRows(std::vector<TextRow> rows, qsizetype wrappedBytes);
    void updateScrollRange();
    void revealSelection();
    void copy() const;
    void selectAll();

    int lineHeight() const;
    int rowAt(qsizetype offset) const;
    DecodedRow decode(int row) const;
    qsizetype offsetAt(QPoint point) const;

    QByteArray m_bytes;
    std::vector<TextRow> m_rows;
    qsizetype m_wrappedBytes = 0; ///< Long text shows its start while the rest is being wrapped.
    int m_columns = 0;
    int m_fittedRows = 0;
    bool m_isJson = false;
    qsizetype m_anchor = 0;
    qsizetype m_cursor = 0;
    LatestJob *m_wrapping;
};

} // namespace mcpdesk::ui

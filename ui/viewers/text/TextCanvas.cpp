#include "ui/viewers/text/TextCanvas.h"

#include "ui/theme/Theme.h"
#include "ui/viewers/ItemViews.h"
#include "ui/viewers/LatestJob.h"
#include "ui/viewers/ValueStyle.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyle>
#include <QTextLayout>

namespace mcpdesk::ui {
namespace {

constexpr int canvasMargin = space::xs;
constexpr qsizetype firstScreenBytes = qsizetype{32} * 1024;

QTextLayout::FormatRange inkRange(qsizetype start, qsizetype end, const QColor &ink)
{
    QTextCharFormat format;
    format.setForeground(ink);
    return {static_cast<int>(start), static_cast<int>(end - start), format};
}

/// Just past the closing quote of the string whose characters start at `from`.
qsizetype endOfQuoted(const QString &text, qsizetype from)
{
    while (from < text.size() && text[from] != u'"')
        from += text[from] == u'\\' ? 2 : 1;
    return std::min(from + 1, text.size());
}

QList<QTextLayout::FormatRange> jsonInks(const QString &text, bool insideQuotes)
{
    using Type = json::Value::Type;
    QList<QTextLayout::FormatRange> inks;
    for (qsizetype start = 0, end = 0; start < text.size(); start = end) {
        end = start + 1;
        if (std::exchange(insideQuotes, false)) {
            end = endOfQuoted(text, start);
            inks += inkRange(start, end, valueColor(Type::String));
        } else if (text[start] == u'"') {
            end = endOfQuoted(text, start + 1);
            inks +=
                inkRange(start, end, end < text.size() && text[end] == u':' ? keyColor() : valueColor(Type::String));
        } else if (text[start].isLetterOrNumber() || text[start] == u'-') {
            while (end < text.size() && (text[end].isLetterOrNumber() || QStringView(u".+-").contains(text[end])))
                ++end;
            inks += inkRange(start, end, valueColor(text[start].isLetter() ? Type::Null : Type::Number));
        }
    }
    return inks;
}

QTextLine layOutRow(QTextLayout &layout)
{
    QTextOption option;
    option.setWrapMode(QTextOption::NoWrap);
    option.setTextDirection(Qt::LeftToRight);
    layout.setTextOption(option);
    layout.setCacheEnabled(true);
    layout.beginLayout();
    const QTextLine line = layout.createLine();
    layout.endLayout();
    return line;
}

} // namespace

TextCanvas::TextCanvas() : m_wrapping(new LatestJob(this))
{
    setFont(ui::font(Font::Mono));
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setCursor(Qt::IBeamCursor);
    viewport()->setAutoFillBackground(false);
    onKey(this, QKeySequence::Copy, [this] { copy(); });
    onKey(this, QKeySequence::SelectAll, [this] { selectAll(); });
}

void TextCanvas::setBytes(const QByteArray &utf8, bool isJson)
{
    m_bytes = utf8;
    m_isJson = isJson;
    m_anchor = m_cursor = 0;
    setRows({}, 0);
    wrap();
}

void TextCanvas::fitHeight(int rows)
{
    m_fittedRows = rows;
    updateScrollRange();
}

void TextCanvas::wrap()
{
    if (m_columns == 0)
        return;
    if (m_bytes.size() >= backgroundThreshold && m_wrappedBytes < m_bytes.size())
        setRows(wrapRows(QByteArrayView(m_bytes).first(firstScreenBytes), m_columns), firstScreenBytes);
    m_wrapping->run(
        m_bytes.size(), [bytes = m_bytes, columns = m_columns] { return wrapRows(bytes, columns); },
        [this](std::vector<TextRow> rows) { setRows(std::move(rows), m_bytes.size()); });
}

void TextCanvas::setRows(std::vector<TextRow> rows, qsizetype wrappedBytes)
{
    const qsizetype top = m_rows.empty() ? 0 : m_rows[verticalScrollBar()->value()].start;
    const bool selectionAwaited = m_cursor > m_wrappedBytes && selection().start > 0;
    m_rows = std::move(rows);
    m_wrappedBytes = wrappedBytes;
    updateScrollRange();
    verticalScrollBar()->setValue(rowAt(top));
    if (selectionAwaited)
        revealSelection();
    viewport()->update();
}

void TextCanvas::updateScrollRange()
{
    const int rows = std::ssize(m_rows);
    int height = viewport()->height();
    if (m_fittedRows > 0) {
        height = std::clamp(rows, 1, m_fittedRows) * lineHeight() + 2 * canvasMargin;
        setFixedHeight(height);
    }
    const int visible = std::max(1, (height - canvasMargin) / lineHeight());
    verticalScrollBar()->setPageStep(visible);
    verticalScrollBar()->setRange(0, std::max(0, rows - visible));
}

QByteArray TextCanvas::selectedBytes() const
{
    return m_bytes.mid(selection().start, selection().end - selection().start);
}

void TextCanvas::select(TextMatch range)
{
    m_anchor = range.start;
    m_cursor = range.end;
    revealSelection();
    viewport()->update();
}

void TextCanvas::revealSelection()
{
    QScrollBar *bar = verticalScrollBar();
    const int row = rowAt(selection().start);
    if (row < bar->value() || row >= bar->value() + bar->pageStep())
        bar->setValue(row - bar->pageStep() / 2);
}

void TextCanvas::copy() const
{
    QGuiApplication::clipboard()->setText(QString::fromUtf8(m_anchor == m_cursor ? m_bytes : selectedBytes()));
}

void TextCanvas::selectAll()
{
    m_anchor = 0;
    m_cursor = m_bytes.size();
    viewport()->update();
}

int TextCanvas::lineHeight() const
{
    return fontMetrics().height() + 2;
}

int TextCanvas::rowAt(qsizetype offset) const
{
    return std::max<qsizetype>(0, std::ranges::upper_bound(m_rows, offset, {}, &TextRow::start) - m_rows.begin() - 1);
}

DecodedRow TextCanvas::decode(int row) const
{
    const qsizetype end = row + 1 < std::ssize(m_rows) ? m_rows[row + 1].start : m_wrappedBytes;
    return DecodedRow(QByteArrayView(m_bytes).first(end).sliced(m_rows[row].start));
}

qsizetype TextCanvas::offsetAt(QPoint point) const
{
    const int row = verticalScrollBar()->value() + qFloor(qreal(point.y() - canvasMargin) / lineHeight());
    if (row < 0 || row >= std::ssize(m_rows))
        return row < 0 ? 0 : m_wrappedBytes;
    const DecodedRow decoded = decode(row);
    QTextLayout layout(decoded.text, font());
    return m_rows[row].start + decoded.offsets[layOutRow(layout).xToCursor(point.x() - canvasMargin)];
}

void TextCanvas::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(viewport());
    painter.setPen(color(m_isJson ? Color::Muted : Color::Text));
    QTextCharFormat selected;
    selected.setBackground(color(Color::AccentFill));
    selected.setForeground(color(Color::OnFill));

    int y = canvasMargin;
    for (int row = verticalScrollBar()->value(); row < std::ssize(m_rows) && y < height(); ++row, y += lineHeight()) {
        const DecodedRow decoded = decode(row);
        QTextLayout layout(decoded.text, font());
        if (m_isJson)
            layout.setFormats(jsonInks(decoded.text, m_rows[row].insideQuotes));
        layOutRow(layout);
        const int from = decoded.characterAt(selection().start - m_rows[row].start);
        const int to = decoded.characterAt(selection().end - m_rows[row].start);
        QList<QTextLayout::FormatRange> selections;
        if (to > from)
            selections.append({from, to - from, selected});
        layout.draw(&painter, QPointF(canvasMargin, y), selections);
    }
}

void TextCanvas::resizeEvent(QResizeEvent * /*event*/)
{
    // The scroll bar's room is always set aside, so that its coming and going wraps nothing anew.
    const int room = width() - style()->pixelMetric(QStyle::PM_ScrollBarExtent) - 2 * canvasMargin;
    const int columns = std::max(16, qFloor(room / QFontMetricsF(font()).horizontalAdvance(u'0')));
    updateScrollRange();
    if (std::exchange(m_columns, columns) != columns)
        wrap();
}

void TextCanvas::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Home)
        verticalScrollBar()->triggerAction(QAbstractSlider::SliderToMinimum);
    else if (event->key() == Qt::Key_End)
        verticalScrollBar()->triggerAction(QAbstractSlider::SliderToMaximum);
    else
        QAbstractScrollArea::keyPressEvent(event);
}

void TextCanvas::mousePressEvent(QMouseEvent *event)
{
    if (event->button() != Qt::LeftButton)
        return;
    m_cursor = offsetAt(event->pos());
    if (!event->modifiers().testFlag(Qt::ShiftModifier))
        m_anchor = m_cursor;
    viewport()->update();
}

void TextCanvas::mouseMoveEvent(QMouseEvent *event)
{
    if (!event->buttons().testFlag(Qt::LeftButton))
        return;
    if (const int y = event->pos().y(); y < 0 || y > height())
        verticalScrollBar()->triggerAction(y < 0 ? QAbstractSlider::SliderSingleStepSub
                                                 : QAbstractSlider::SliderSingleStepAdd);
    m_cursor = offsetAt(event->pos());
    viewport()->update();
}

void TextCanvas::mouseDoubleClickEvent(QMouseEvent *event)
{
    constexpr const char *wordBreaks = " \t\r\n\"'`,:;=()[]{}<>";
    const std::string_view text(m_bytes.constData(), m_bytes.size());
    const qsizetype offset = offsetAt(event->pos());
    m_anchor = text.substr(0, offset).find_last_of(wordBreaks) + 1;
    m_cursor = std::min(text.find_first_of(wordBreaks, offset), text.size());
    viewport()->update();
}

void TextCanvas::contextMenuEvent(QContextMenuEvent *event)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(m_anchor == m_cursor ? Tr::tr("Copy all") : Tr::tr("Copy"), this, [this] { copy(); });
    menu->addAction(Tr::tr("Select all"), this, [this] { selectAll(); });
    menu->popup(event->globalPos());
}

} // namespace mcpdesk::ui

#include "ui/forms/TextArea.h"

#include "ui/forms/FieldShape.h"

#include <QAbstractTextDocumentLayout>
#include <QMimeData>
#include <QScopedValueRollback>
#include <algorithm>

namespace mcpdesk::ui {

TextArea::TextArea()
{
    setTabChangesFocus(true);
    connect(this, &QPlainTextEdit::textChanged, this, [this] {
        if (!m_isShowing)
            emit edited();
    });
}

QString TextArea::exactText() const
{
    return document()->toRawText().replace(QChar::ParagraphSeparator, u'\n');
}

void TextArea::showText(const QString &text)
{
    const QScopedValueRollback showing(m_isShowing, true);
    if (text != exactText())
        setPlainText(text);
}

void TextArea::fitLines(int fewest, int most)
{
    // A plain text document gives its height in lines.
    const auto fit = [=, this](const QSizeF &size) {
        const int lines = std::clamp(qRound(size.height()), fewest, most);
        setFixedHeight(lines * fontMetrics().lineSpacing() + 2 * (qRound(document()->documentMargin()) + frameWidth()) +
                       2);
    };
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this, fit);
    fit(document()->size());
}

void TextArea::keyPressEvent(QKeyEvent *event)
{
    // Qt would insert U+2028, which looks like a line break and is none.
    if (event->matches(QKeySequence::InsertLineSeparator))
        insertPlainText("\n");
    else
        QPlainTextEdit::keyPressEvent(event);
}

void TextArea::insertFromMimeData(const QMimeData *source)
{
    const QTextCursor cursor = textCursor();
    const QString whole =
        exactText().replace(cursor.selectionStart(), cursor.selectionEnd() - cursor.selectionStart(), source->text());
    if (isOversize(whole))
        emit overflowed(whole);
    else
        QPlainTextEdit::insertFromMimeData(source);
}

} // namespace mcpdesk::ui

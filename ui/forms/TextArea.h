#pragma once

#include <QPlainTextEdit>

namespace mcpdesk::ui {

/// A text editor that gives back exactly what it was given, and leaves Tab to the focus.
class TextArea : public QPlainTextEdit {
    Q_OBJECT

public:
    TextArea();

    /// Unlike toPlainText(), it keeps no-break spaces.
    QString exactText() const;
    /// Does not emit edited().
    void showText(const QString &text);
    /// Makes it as tall as its text, within these bounds.
    void fitLines(int fewest, int most);

signals:
    void edited();
    /// A paste that would make the text too large to lay out was not inserted; this is the whole text with it.
    void overflowed(const QString &text);

protected:
    void keyPressEvent(QKeyEvent *event) override;
    void insertFromMimeData(const QMimeData *source) override;

private:
    bool m_isShowing = false;
};

} // namespace mcpdesk::ui

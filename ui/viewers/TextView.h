#pragma once

#include "app/json/Value.h"

#include <QWidget>

namespace mcpdesk::ui {

class FindBar;
class TextCanvas;

/// Read-only text of any size, with selection, copying and Ctrl+F. Only the lines on screen are ever decoded.
class TextView : public QWidget {
    Q_OBJECT

public:
    enum class Syntax { Plain, Json };

    explicit TextView(QWidget *parent = nullptr);

    void setText(const QString &text, Syntax syntax = Syntax::Plain);
    void setBytes(const QByteArray &utf8, Syntax syntax = Syntax::Plain);
    /// Indented, with the spelling that it came with.
    void setJson(const json::Value &value);
    /// What is shown; a large setJson() gets here a moment later.
    QByteArray bytes() const;

    /// Selects the next match, whatever its case.
    void find(const QString &text, bool backwards = false);
    QByteArray selection() const;

private:
    TextCanvas *m_canvas;
    FindBar *m_findBar;
    QObject *m_printing = nullptr;
    QObject *m_searching = nullptr;
};

} // namespace mcpdesk::ui

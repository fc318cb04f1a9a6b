#pragma once

#include "app/json/Value.h"

#include <QWidget>

namespace mcpdesk::ui {

class FindBar;
class LatestJob;
class TextCanvas;

/// Read-only text of any size, with selection, copying and Ctrl+F. Only the lines on screen are ever decoded.
class TextView : public QWidget {
    Q_OBJECT

public:
    enum class Syntax { Plain, Json };

    explicit TextView(QWidget *parent = nullptr);
    static TextView *ofBytes(const QByteArray &utf8, Syntax syntax = Syntax::Plain);
    static TextView *ofJson(const json::Value &value);

    void setText(const QString &text, Syntax syntax = Syntax::Plain);
    void setBytes(const QByteArray &utf8, Syntax syntax = Syntax::Plain);
    /// Indented, with the spelling that it came with.
    void setJson(const json::Value &value);
    /// A message or a body: indented if it is JSON, else as it is.
    void setBody(const QByteArray &utf8);
    /// What is shown; a large setJson() gets here a moment later.
    QByteArray bytes() const;
    QByteArray selection() const;
    /// Makes it as tall as its text, up to `rows`.
    void fitHeight(int rows);

private:
    void selectMatch(qsizetype from, bool backwards);

    TextCanvas *m_canvas;
    FindBar *m_findBar;
    LatestJob *m_printing;
    LatestJob *m_searching;
};

} // namespace mcpdesk::ui

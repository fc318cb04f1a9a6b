#pragma once

#include <QTextBrowser>

namespace mcpdesk::ui {

/// A server's Markdown: no HTML, no images or files loaded, and only http(s) links open, on a click.
class MarkdownView : public QTextBrowser {
public:
    /// Longer text is cut, with a note, since laying it out would stall the window.
    static constexpr qsizetype maxCharacters = 20'000;

    explicit MarkdownView(QWidget *parent = nullptr);

    void setContent(const QString &markdown);
    /// Takes the height of its text, up to `maxHeight`, and no background: for a description above a form.
    void fitToContent(int maxHeight = QWIDGETSIZE_MAX);

protected:
    QVariant loadResource(int type, const QUrl &name) override;
};

} // namespace mcpdesk::ui

#pragma once

#include <QTextBrowser>

namespace mcpdesk::ui {

/// A server's text as Markdown. HTML stays text, no image or file is loaded, and only http(s) links open.
class MarkdownView : public QTextBrowser {
    Q_OBJECT

public:
    /// Text past this many characters is left out, with a line that says so.
    static constexpr qsizetype longestText = 20'000;

    explicit MarkdownView(const QString &name);

    /// Qt takes time out of all proportion over long lists, large tables and paragraphs full of marks. Text that
    /// would stall the window is shown as it is written.
    static bool isQuickToLayOut(QStringView markdown);

    void showMarkdown(const QString &markdown);
    /// Makes the view as tall as its text, up to `pixels`, with no margin.
    void fitHeight(int pixels);

    QVariant loadResource(int type, const QUrl &name) override;

private:
    void restyle();
    void fit();

    int m_heightLimit = 0;
};

/// Opens an http(s) address in the browser, and ignores any other.
void openWebLink(const QUrl &url);

} // namespace mcpdesk::ui

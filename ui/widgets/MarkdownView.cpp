#include "ui/widgets/MarkdownView.h"

#include "app/Error.h"
#include "ui/theme/Theme.h"
#include "ui/widgets/Labels.h"

#include <QAbstractTextDocumentLayout>
#include <QDesktopServices>
#include <QTextBlock>
#include <QToolTip>

namespace mcpdesk::ui {
namespace {

struct TextRun {
    int position;
    int length;
    QTextCharFormat format;
};

QList<TextRun> runsOf(const QTextDocument &document)
{
    QList<TextRun> runs;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        for (auto part = block.begin(); !part.atEnd(); ++part) {
            QTextCharFormat format = part.fragment().charFormat();
            if (block.blockFormat().headingLevel() > 0) {
                format.clearProperty(QTextFormat::FontSizeAdjustment);
                format.setFont(font(block.blockFormat().headingLevel() < 3 ? Font::Heading : Font::Strong));
            }
            if (block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage))
                format.setFontFixedPitch(true);
            runs.append({part.fragment().position(), part.fragment().length(), format});
        }
    }
    return runs;
}

} // namespace

MarkdownView::MarkdownView(const QString &name)
{
    setAccessibleName(name);
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    viewport()->setAutoFillBackground(false);
    document()->setDocumentMargin(space::s);
    document()->setIndentWidth(space::l);
    connect(this, &QTextBrowser::anchorClicked, this, openWebLink);
    connect(this, &QTextBrowser::highlighted, this,
            [this](const QUrl &url) { QToolTip::showText(QCursor::pos(), plainToolTip(url.toEncoded()), this); });
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this, &MarkdownView::fit);
    onThemeChange(this, [this] { restyle(); });
}

void MarkdownView::showMarkdown(const QString &markdown)
{
    QString shown = markdown.left(longestText);
    if (markdown.size() > longestText)
        shown += "\n\n" + Tr::tr("… and %1 more characters").arg(markdown.size() - longestText);
    document()->setMarkdown(shown, {QTextDocument::MarkdownDialectGitHub, QTextDocument::MarkdownNoHTML});
    restyle();
    fit();
}

void MarkdownView::fitHeight(int pixels)
{
    m_heightLimit = pixels;
    document()->setDocumentMargin(0);
    fit();
}

QVariant MarkdownView::loadResource(int /*type*/, const QUrl & /*name*/)
{
    // Given nothing, the document would read the file itself.
    return icon("image").pixmap(iconExtent);
}

void MarkdownView::restyle()
{
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    for (TextRun run : runsOf(*document())) {
        if (run.format.fontFixedPitch()) {
            run.format.clearProperty(QTextFormat::FontPointSize);
            run.format.setFont(ui::font(Font::Mono));
            run.format.setFontFixedPitch(true);
        }
        if (run.format.isAnchor())
            run.format.setForeground(color(Color::Accent));
        cursor.setPosition(run.position);
        cursor.setPosition(run.position + run.length, QTextCursor::KeepAnchor);
        cursor.setCharFormat(run.format);
    }
    cursor.endEditBlock();
}

void MarkdownView::fit()
{
    if (m_heightLimit > 0)
        setFixedHeight(qMin(m_heightLimit, qCeil(document()->size().height())));
}

void openWebLink(const QUrl &url)
{
    if (url.scheme() == u"https" || url.scheme() == u"http")
        QDesktopServices::openUrl(url);
}

} // namespace mcpdesk::ui

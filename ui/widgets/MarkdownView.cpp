#include "ui/widgets/MarkdownView.h"

#include "ui/theme/Theme.h"
#include "ui/widgets/Labels.h"

#include <QAbstractTextDocumentLayout>
#include <QDesktopServices>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextTable>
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

/// Qt shares a table's width out evenly, which breaks a time or a name to give prose a little more room.
void keepShortColumnsWhole(QTextTable &table)
{
    constexpr int shortCell = 32;
    int allowance = 64;
    for (int column = 0; column < table.columns(); ++column) {
        int longest = 0;
        for (int row = 0; row < table.rows(); ++row)
            longest = qMax(longest, table.cellAt(row, column).firstCursorPosition().block().length());
        if (longest > qMin(shortCell, allowance))
            continue;
        allowance -= longest;
        QTextBlockFormat whole;
        whole.setNonBreakableLines(true);
        for (int row = 0; row < table.rows(); ++row)
            table.cellAt(row, column).firstCursorPosition().mergeBlockFormat(whole);
    }
}

/// Qt's reader packs paragraphs together and draws tables with bevelled borders.
void styleBlocks(QTextDocument &document)
{
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        if (cursor.currentTable())
            continue;
        const auto isCode = [](const QTextBlock &line) {
            return line.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
        };
        const bool continues =
            (isCode(block) && isCode(block.previous())) || (block.textList() && block.previous().textList());
        QTextBlockFormat format;
        format.setTopMargin(continues || block == document.begin()   ? 0
                            : block.blockFormat().headingLevel() > 0 ? 12
                                                                     : 6);
        format.setBottomMargin(0);
        format.setNonBreakableLines(false);
        if (isCode(block))
            format.setBackground(color(Color::Sunken));
        cursor.mergeBlockFormat(format);
    }
    for (QTextFrame *frame : document.rootFrame()->childFrames()) {
        if (auto *table = qobject_cast<QTextTable *>(frame)) {
            QTextTableFormat format = table->format();
            format.setBorderCollapse(true);
            format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
            format.setBorderBrush(color(Color::Border));
            format.setCellPadding(space::xs);
            format.setTopMargin(space::s);
            format.setRightMargin(space::xs);
            table->setFormat(format);
            keepShortColumnsWhole(*table);
        }
    }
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

bool MarkdownView::isQuickToLayOut(QStringView markdown)
{
    constexpr qsizetype mostLines = 800;
    constexpr qsizetype mostTableCells = 600;
    constexpr qsizetype mostMarks = 2500;
    constexpr qsizetype mostMarksInParagraph = 500;
    constexpr qsizetype longestWord = 5000;
    if (markdown.count(u'\n') > mostLines || markdown.count(u'|') > mostTableCells)
        return false;
    qsizetype marks = 0;
    qsizetype work = 0;
    for (const QStringView paragraph : markdown.split(u"\n\n")) {
        qsizetype count = 0;
        for (const char16_t *mark :
             {u"*", u"_", u"~", u"`", u"[", u"&", u">", u"@", u"- ", u"+ ", u"1. ", u"://", u"www."})
            count += paragraph.count(QStringView(mark));
        marks += count;
        work += count * count;
    }
    return marks <= mostMarks && work <= mostMarksInParagraph * mostMarksInParagraph &&
           std::ranges::all_of(markdown.split(u' '), [](QStringView word) { return word.size() <= longestWord; });
}

void MarkdownView::showMarkdown(const QString &markdown)
{
    QString shown = markdown.left(longestText);
    if (markdown.size() > longestText)
        shown += "\n\n" + omissionNote(markdown.size() - longestText);
    if (isQuickToLayOut(shown)) {
        // Qt would read YAML frontmatter as a rule and a heading.
        static const QRegularExpression frontmatter(R"(\A---\r?\n(\w[\s\S]*?\n)---\r?\n)");
        shown.replace(frontmatter, "~~~~~~yaml\n\\1~~~~~~\n");
        document()->setMarkdown(shown, {QTextDocument::MarkdownDialectGitHub, QTextDocument::MarkdownNoHTML});
        restyle();
    } else {
        document()->setPlainText(shown.replace(u'\n', QChar::LineSeparator));
    }
    moveCursor(QTextCursor::Start);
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
    styleBlocks(*document());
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

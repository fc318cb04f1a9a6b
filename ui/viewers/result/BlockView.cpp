#include "ui/viewers/result/BlockView.h"

#include "app/base/Async.h"
#include "app/json/Preview.h"
#include "app/net/Address.h"
#include "ui/viewers/JsonView.h"
#include "ui/viewers/SaveFile.h"
#include "ui/viewers/TextView.h"
#include "ui/viewers/ValueStyle.h"
#include "ui/viewers/result/Media.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/MarkdownView.h"

#include <QPainter>
#include <QRegularExpression>

namespace mcpdesk::ui {
namespace {

using BlockKind = mcp::ResultBlock::Kind;

constexpr int cardRows = 16;
constexpr int cardHeight = 320;

/// Shrinks to its pane, and never grows.
class PictureView : public QWidget {
public:
    explicit PictureView(const QImage &image) : m_pixmap(QPixmap::fromImage(image))
    {
        setAccessibleName(Tr::tr("Image"));
    }

protected:
    void resizeEvent(QResizeEvent * /*event*/) override { setFixedHeight(shownSize().height()); }

    void paintEvent(QPaintEvent * /*event*/) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawPixmap(QRect({0, 0}, shownSize()), m_pixmap);
    }

private:
    QSize shownSize() const
    {
        const QSize room = m_pixmap.size().boundedTo({width(), 2 * cardHeight});
        return m_pixmap.size().scaled(room, Qt::KeepAspectRatio).expandedTo({1, 1});
    }

    QPixmap m_pixmap;
};

QString oneLine(const json::Value &text)
{
    return text.isString() ? json::plainPreview(text, cellLength) : QString();
}

QString blockTitle(const mcp::ResultBlock &block)
{
    for (const char *name : {"title", "name", "uri"}) {
        if (const QString title = oneLine(block.source[name]); !title.isEmpty())
            return title;
    }
    switch (block.kind) {
    case BlockKind::Text:
        return {};
    case BlockKind::Image:
        return Tr::tr("Image");
    case BlockKind::Audio:
        return Tr::tr("Audio");
    default:
        return oneLine(block.source["type"]);
    }
}

QString blockIcon(BlockKind kind)
{
    constexpr std::array names{"file-text", "image", "audio", "file", "link", "braces"};
    return names.at(static_cast<size_t>(kind));
}

QString blockFacts(const mcp::ResultBlock &block)
{
    QStringList facts{oneLine(block.source["mimeType"]).left(40)};
    if (block.base64.exists())
        facts += sizeText(byteCountOf(block));
    facts.removeAll({});
    return facts.join(u" · ");
}

QWidget *fittedText(TextView *view)
{
    view->fitHeight(cardRows);
    return view;
}

MarkdownView *markdownOf(const mcp::ResultBlock &block)
{
    auto *view = new MarkdownView(Tr::tr("Markdown"));
    view->showMarkdown(QString::fromUtf8(block.text));
    return view;
}

QWidget *textBody(const mcp::ResultBlock &block)
{
    if (block.data.exists()) {
        auto *view = new JsonView;
        view->setValue(block.data);
        view->setFixedHeight(std::min<qsizetype>(cardHeight, (block.data.size() + 4) * rowHeight));
        return view;
    }
    if (block.text.isEmpty())
        return hint(Tr::tr("Empty text"));
    if (!readsAsMarkdown(block))
        return fittedText(TextView::ofBytes(block.text));
    MarkdownView *view = markdownOf(block);
    view->fitHeight(cardHeight);
    return view;
}

QWidget *imageBody(const mcp::ResultBlock &block, Label *facts)
{
    QBoxLayout *layout = column({hint(Tr::tr("Decoding…"))});
    QWidget *body = widgetOf(layout);
    inBackground(
        body, [block] { return pictureOf(block); },
        [block, layout, facts](const Result<Picture> &picture) {
            clearLayout(layout);
            if (!picture) {
                layout->addWidget(hint(picture.error().cause + u' ' + picture.error().advice));
                return;
            }
            layout->addWidget(new PictureView(picture->image));
            facts->setText(QStringLiteral("%1 × %2 · ").arg(picture->size.width()).arg(picture->size.height()) +
                           blockFacts(block));
        });
    return body;
}

QWidget *linkBody(const mcp::ResultBlock &block)
{
    QBoxLayout *layout = column({}, 2);
    if (blockTitle(block) != oneLine(block.source["uri"]))
        layout->addWidget((new Label(oneLine(block.source["uri"]), Font::Mono, Color::Muted))->elided());
    if (block.source["description"].isString())
        layout->addWidget(hint(oneLine(block.source["description"])));
    return widgetOf(layout);
}

/// Null for audio and blobs, which are only saved.
QWidget *blockBody(const mcp::ResultBlock &block, Label *facts)
{
    switch (block.kind) {
    case BlockKind::Text:
        return textBody(block);
    case BlockKind::Image:
        return imageBody(block, facts);
    case BlockKind::Link:
        return linkBody(block);
    case BlockKind::Other:
        return fittedText(TextView::ofJson(block.source));
    default:
        return nullptr;
    }
}

QLayout *blockHeader(const mcp::ResultBlock &block, Label *facts, const LinkOpener &openLink)
{
    QBoxLayout *header = row({}, space::s);
    if (!block.role.isEmpty())
        header->addWidget(new Badge(block.role.left(20), block.role == u"user" ? Tone::Accent : Tone::Success));
    if (!blockTitle(block).isEmpty())
        header->addWidget(new IconLabel(blockIcon(block.kind)));
    header->addWidget((new Label(blockTitle(block), Font::Strong))->elided(), 1);
    header->addWidget(facts);
    if (block.kind == BlockKind::Link) {
        header->addWidget(copyButton(Tr::tr("Copy address"), [uri = block.uri] { return uri; }));
        if (const QUrl url(block.uri, QUrl::StrictMode); net::isWebUrl(url))
            header->addWidget(
                onClick(iconButton("external", Tr::tr("Open in browser")), facts, [url] { openWebLink(url); }));
        if (openLink)
            header->addWidget(onClick(secondaryButton(Tr::tr("Open")), facts, [=] { openLink(block.uri); }));
    } else if (block.base64.exists() || !block.uri.isEmpty()) {
        header->addWidget(onClick(iconButton("download", Tr::tr("Save to a file")), facts, [block, facts] {
            saveFile(facts, fileNameOf(block), [block] { return bytesOf(block); });
        }));
    }
    return header;
}

QWidget *resultCard(QBoxLayout *layout)
{
    return new Card(padded(layout, space::s + 2, space::s - 2));
}

} // namespace

QWidget *blockCard(const mcp::ResultBlock &block, const LinkOpener &openLink)
{
    if (block.isBareText())
        return resultCard(column({textBody(block)}));
    auto *facts = new Label(blockFacts(block), Font::Small, Color::Muted);
    QBoxLayout *layout = column({blockHeader(block, facts, openLink)}, space::xs);
    if (QWidget *body = blockBody(block, facts))
        layout->addWidget(body);
    return resultCard(layout);
}

QWidget *valueCard(const QString &title, const json::Value &value)
{
    return resultCard(column({caption(title), fittedText(TextView::ofJson(value))}, space::xs));
}

QWidget *textPane(const mcp::ResultBlock &block)
{
    QWidget *body = readsAsMarkdown(block) ? static_cast<QWidget *>(markdownOf(block)) : TextView::ofBytes(block.text);
    if (block.isBareText())
        return body;
    auto *facts = new Label(blockFacts(block), Font::Small, Color::Muted);
    return widgetOf(column({padded(blockHeader(block, facts, {}), space::xs, 0), divider(), {body, 1}}, space::xs));
}

bool readsAsMarkdown(const mcp::ResultBlock &block)
{
    if (block.text.size() > MarkdownView::longestText || !MarkdownView::isQuickToLayOut(QString::fromUtf8(block.text)))
        return false;
    if (!block.mimeType.isEmpty())
        return block.mimeType.startsWith(u"text/markdown");
    static const QRegularExpression marks(
        R"(^(#{1,6} \S|```|[-*] \S.*\n[-*] \S|\|[-:| ]+\|$)|\*\*\w[^*\n]{0,200}\*\*|\]\(https?://)",
        QRegularExpression::MultilineOption);
    return marks.match(QString::fromUtf8(block.text)).hasMatch();
}

} // namespace mcpdesk::ui

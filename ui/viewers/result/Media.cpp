#include "ui/viewers/result/Media.h"

#include "ui/viewers/ValueStyle.h"

#include <QBuffer>
#include <QImageReader>
#include <QMimeDatabase>
#include <QUrl>

namespace mcpdesk::ui {
namespace {

tl::unexpected<Error> notDrawn(const QString &cause)
{
    return fail(Error::Kind::Protocol, Step::Call, cause, Tr::tr("Save it to open it in another program."));
}

} // namespace

QString fileNameOf(const mcp::ResultBlock &block)
{
    QString name = QUrl(block.uri).fileName();
    if (name.isEmpty())
        name = block.kind == mcp::ResultBlock::Kind::Image   ? "image"
               : block.kind == mcp::ResultBlock::Kind::Audio ? "audio"
                                                             : "content";
    const QString ending = QMimeDatabase().mimeTypeForName(block.mimeType.section(u';', 0, 0)).preferredSuffix();
    return name.contains(u'.') || ending.isEmpty() ? name : name + u'.' + ending;
}

Result<Picture> pictureOf(const mcp::ResultBlock &block)
{
    if (byteCountOf(block) > maxImageBytes)
        return notDrawn(Tr::tr("Images over %1 MiB are not drawn.").arg(maxImageBytes / 1024 / 1024));
    Result<QByteArray> bytes = bytesOf(block);
    if (!bytes)
        return fail(bytes.error());
    QBuffer buffer(&*bytes);
    buffer.open(QIODevice::ReadOnly);
    for (const char *format : {"png", "jpeg", "gif", "webp", "bmp"}) {
        buffer.seek(0);
        QImageReader reader(&buffer, format);
        reader.setAutoDetectImageFormat(false);
        reader.setAutoTransform(true);
        if (!reader.canRead())
            continue;
        const QSize size = reader.size();
        if (qint64{size.width()} * size.height() > maxImagePixels) {
            return notDrawn(Tr::tr("This image has %1 × %2 pixels, and those over %3 million are not drawn.")
                                .arg(size.width())
                                .arg(size.height())
                                .arg(maxImagePixels / 1'000'000));
        }
        const QImage image = reader.read();
        if (image.isNull())
            return notDrawn(Tr::tr("This image is damaged."));
        constexpr QSize largest(1600, 1600);
        const QSize shown =
            image.size().scaled(image.size().boundedTo(largest), Qt::KeepAspectRatio).expandedTo({1, 1});
        return Picture{image.scaled(shown, Qt::IgnoreAspectRatio, Qt::SmoothTransformation), size};
    }
    return notDrawn(Tr::tr("Images of this type are not drawn."));
}

} // namespace mcpdesk::ui

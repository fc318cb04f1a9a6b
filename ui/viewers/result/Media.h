#pragma once

#include "app/mcp/ResultDigest.h"

#include <QImage>

// The binary blocks of a result. All of this may run on any thread.
namespace mcpdesk::ui {

/// A larger image is not drawn, but can still be saved.
constexpr qint64 maxImagePixels = 40'000'000;
constexpr qsizetype maxImageBytes = qsizetype{32} * 1024 * 1024;

/// From the block's address, else its kind, with the ending of its media type.
QString fileNameOf(const mcp::ResultBlock &block);

struct Picture {
    QImage image; ///< No larger than a screen needs.
    QSize size;   ///< As it was sent.
};
/// Reads PNG, JPEG, GIF, WebP and BMP, told by their bytes. SVG is refused, since it can name local files.
Result<Picture> pictureOf(const mcp::ResultBlock &block);

} // namespace mcpdesk::ui

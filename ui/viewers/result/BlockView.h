#pragma once

#include "app/mcp/ResultDigest.h"

class QWidget;

namespace mcpdesk::ui {

/// Where unset, resource links have no Open button.
using LinkOpener = std::function<void(const QString &uri)>;

/// One block as a card that takes the height it needs.
QWidget *blockCard(const mcp::ResultBlock &block, const LinkOpener &openLink);
/// A value that is no block, such as a result's _meta.
QWidget *valueCard(const QString &title, const json::Value &value);
/// A text block that fills its pane.
QWidget *textPane(const mcp::ResultBlock &block);

/// Whether a text block is drawn as Markdown. Other text keeps each line break and asterisk.
bool readsAsMarkdown(const mcp::ResultBlock &block);

} // namespace mcpdesk::ui

#pragma once

#include "ui/shell/Palette.h"

namespace mcpdesk::ui {

class MainWindow;

/// What the palette offers now: servers, pages, those of `actions` that are enabled, and every listed tool.
QList<PaletteEntry> paletteEntries(MainWindow &window, const QList<QAction *> &actions);

} // namespace mcpdesk::ui

#pragma once

#include "app/base/Error.h"

class QWidget;

// Both dialogs return at once.
namespace mcpdesk::ui {

/// Asks where to save, then runs `produce` and writes its bytes in the background. An existing file is replaced
/// whole or not at all, and the window says how it went. `suggestedName` may come from a server.
void saveFile(QWidget *parent, const QString &suggestedName, std::function<Result<QByteArray>()> produce);

/// `filter` is like "HAR files (*.har)".
void chooseFile(QWidget *parent, const QString &filter, std::function<void(const QString &path)> chosen);

} // namespace mcpdesk::ui

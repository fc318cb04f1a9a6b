#pragma once

#include "app/base/Error.h"

#include <QUrl>

namespace mcpdesk::net {

/// Opens an http(s) URL with the command in BROWSER, else with the system's opener. No shell is involved, and
/// the browser's output is discarded. Success means only that the program started.
Result<> openInBrowser(const QUrl &url);

} // namespace mcpdesk::net

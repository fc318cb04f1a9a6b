#pragma once

#include <QCoreApplication>
#include <QThreadPool>
#include <QTimer>

namespace mcpdesk::ui {

/// Freeing a large value takes long. This holds `copies` until the widgets have let go of theirs, which makes a pool
/// thread the last owner.
template <class... Held> void releaseInBackground(Held... copies)
{
    auto held = std::make_shared<std::optional<std::tuple<Held...>>>(std::in_place, std::move(copies)...);
    QTimer::singleShot(std::chrono::seconds(2), QCoreApplication::instance(),
                       [held] { QThreadPool::globalInstance()->start([held] { held->reset(); }); });
}

} // namespace mcpdesk::ui

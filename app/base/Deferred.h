#pragma once

#include "app/base/Async.h"
#include "app/base/Error.h"

#include <QPointer>

namespace mcpdesk {

/// For work that goes on when its caller is gone: the result may be given at any time, and reaches `done` from the
/// event loop, if `context` still lives.
template <class T> Callback<T> deferred(QObject *context, Callback<T> done)
{
    return [alive = QPointer(context), done = std::move(done)](Result<T> result) {
        if (alive)
            deliver(alive.data(), done, std::move(result));
    };
}

} // namespace mcpdesk

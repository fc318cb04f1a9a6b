#pragma once

#include <QByteArray>
#include <functional>

namespace mcpdesk::fuzz {

using MutateText = std::function<QByteArray(const QByteArray &)>;

/// `input` with one part removed, respelled by `mutateText`, or replaced or joined by a part of `donor`.
/// Empty unless both are JSON.
QByteArray mutateJson(const QByteArray &input, const QByteArray &donor, unsigned seed, const MutateText &mutateText);

} // namespace mcpdesk::fuzz

#pragma once

#include "app/json/Value.h"
#include "app/secrets/Span.h"

#include <QList>
#include <vector>

namespace mcpdesk::secrets {

/// Secret JSON members, each known by its name and its value together. This finds a value that is too short to be
/// hunted alone, and leaves alone all other members of that name. It keeps the newest `maxKnownFields`.
class KnownFields {
public:
    static constexpr qsizetype maxKnownFields = 64;

    void add(const QString &name, const json::Value &value);
    /// In no order; they may overlap.
    std::vector<Span> find(const QByteArray &text) const;

private:
    /// Name and value, as compact JSON. The newest is last.
    QList<std::pair<QByteArray, QByteArray>> m_fields;
};

} // namespace mcpdesk::secrets

#pragma once

#include "app/json/Value.h"

#include <QHash>

namespace mcpdesk::assistants {

/// An object in another program's settings, and which of its members have been taken over.
/// Names match in any case and with any underscores, since programs write `clientId`, `client_id` and `CLIENT_ID`.
class Members {
public:
    using Names = std::initializer_list<const char *>;

    /// `prefix` goes before each name in left().
    explicit Members(json::Value object, QString prefix = {});

    /// The first of `names` that is there.
    json::Value peek(Names names) const;
    json::Value take(Names names);
    /// The names of those not taken, unless their value is empty.
    QStringList left() const;

private:
    qsizetype indexOf(Names names) const;

    json::Value m_object;
    QString m_prefix;
    QHash<QString, qsizetype> m_indexes;
    std::vector<bool> m_taken;
};

} // namespace mcpdesk::assistants

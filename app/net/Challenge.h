#pragma once

#include <QList>
#include <QMap>
#include <QString>

namespace mcpdesk::net {

/// One challenge of a WWW-Authenticate header.
struct Challenge {
    QString scheme;                    ///< In lower case.
    QMap<QString, QString> parameters; ///< Names are in lower case.

    bool operator==(const Challenge &) const = default;
};

/// Reads the header's value, which may join several headers with commas. What makes no sense is skipped.
QList<Challenge> parseChallenges(const QByteArray &header);

} // namespace mcpdesk::net

#pragma once

#include <QtGlobal>

namespace mcpdesk::store {

class Profile;
class Sql;

constexpr qint64 databaseFormat = 3;

/// Makes the tables of an empty database, and brings those of an earlier release up to today's format.
void upgradeTables(Sql &sql, const Profile &profile);

} // namespace mcpdesk::store

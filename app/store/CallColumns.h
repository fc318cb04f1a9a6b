#pragma once

#include "app/store/History.h"

namespace mcpdesk::store {

class Rows;

QByteArray pathsColumn(const Call &call);
/// Missing where the column is empty.
json::Value jsonColumn(const Rows &rows, int column);
QByteArray settingsColumn(const Call &call);

/// A row starts with these for the two functions below.
inline constexpr char callColumnNames[] = "server, address, account, tool, paths, arguments, server_id, settings";
constexpr int callColumnCount = 8;
Target targetColumns(const Rows &rows);
Call callColumns(const Rows &rows);
/// Generated ids aside. Where one has no digest, what was not kept counts as the same.
bool haveSameArguments(const Call &one, const Call &other);

} // namespace mcpdesk::store

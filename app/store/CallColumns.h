#pragma once

#include "app/store/History.h"

namespace mcpdesk::store {

class Rows;

QByteArray pathsColumn(const Call &call);
/// Missing where the column is empty.
json::Value jsonColumn(const Rows &rows, int column);
/// Reads a row that starts with server, address, account, tool, paths and arguments.
Call callColumns(const Rows &rows);
/// Generated ids aside. Where one has no digest, what was not kept counts as the same.
bool haveSameArguments(const Call &one, const Call &other);

} // namespace mcpdesk::store

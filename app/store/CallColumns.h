#pragma once

#include "app/store/History.h"

namespace mcpdesk::store {

class Rows;

QByteArray pathsColumn(const Call &call);
/// Missing where the column is empty.
json::Value jsonColumn(const Rows &rows, int column);
/// Reads a row that starts with server, address, account, tool, paths and arguments.
Call callColumns(const Rows &rows);

} // namespace mcpdesk::store

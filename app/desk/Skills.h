#pragma once

#include "app/desk/Session.h"
#include "app/mcp/Skill.h"

namespace mcpdesk::desk {

/// Reads no file. Empty where the server does not declare the extension.
void listSkills(Session &session, QObject *context, Callback<QList<mcp::Skill>> done);
/// By its URI, listed or not, or by a name that only one listed skill has.
void findSkill(Session &session, const QString &nameOrUri, QObject *context, Callback<mcp::Skill> done);
/// Reads SKILL.md and then each other file, and gives their contents. It stops at the first that fails its check.
void loadSkill(Session &session, const mcp::Skill &skill, QObject *context, Callback<json::Value> done);

} // namespace mcpdesk::desk

#pragma once

#include "app/checks/catalog/Lint.h"
#include "app/mcp/Catalog.h"

/// The rules behind lint(). Their findings have no subject yet.
namespace mcpdesk::checks {

QList<LintFinding> specificationFindings(const mcp::Tool &tool);
/// Characters that a model reads and a person does not see, in any text of a definition.
QList<LintFinding> hiddenCharacterFindings(const json::Value &definition);
/// `server` is the name under which the assistant is taken to know the server.
QList<LintFinding> assistantFindings(const mcp::Tool &tool, const assistants::Preset &client, const QString &server);

/// A finding that follows from the preset's `fact`.
LintFinding findingFrom(const assistants::Preset &client, const char *fact, LintFinding finding);

} // namespace mcpdesk::checks

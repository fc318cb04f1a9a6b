#pragma once

#include <QString>

namespace mcpdesk::test {

/// A file of the repository, such as "tests/interop/oidc-mcp.mjs".
QString sourcePath(const QString &relative);
/// A program of this build, such as "mcpdesk-cli".
QString programPath(const QString &name);
/// A program from the interop packages, such as "node" or "conformance".
QString npmProgramPath(const QString &name);

} // namespace mcpdesk::test

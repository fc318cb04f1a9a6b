#pragma once

#include <QStringList>

namespace mcpdesk::assistants {

struct EnvFile {
    /// Names and values in the file's order; of two with one name, the later counts.
    QList<std::pair<QString, QString>> variables;
    /// Where the file may not mean what its writer meant. None holds a value.
    QStringList warnings;
};

/// Reads a file of variables as npm's dotenv does. A value that is not valid UTF-8 is left out.
EnvFile parseEnvFile(const QByteArray &bytes);

} // namespace mcpdesk::assistants

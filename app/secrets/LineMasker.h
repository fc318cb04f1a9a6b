#pragma once

#include <QString>

namespace mcpdesk::secrets {

class Redactor;

/// Masks a log that arrives line by line, in which a secret's name or a key's header may stand on an earlier line.
class LineMasker {
public:
    /// `line` has no line break.
    QString masked(const QString &line, const Redactor &redactor);

private:
    QString m_keyHeader; ///< Of the key block that is open.
    QString m_previous;
};

} // namespace mcpdesk::secrets

#pragma once

#include "app/json/Value.h"

/// What libFuzzer runs, and what the ordinary tests replay the seeds through. A target opens no socket, starts no
/// program and reads no file.
namespace mcpdesk::fuzz {

struct Target {
    /// Ends the program if a property does not hold for `input`.
    void (*run)(const QByteArray &input);
    bool takesJson = false;
};

extern const Target bundleTarget, challengeTarget, dotenvTarget, jsonTarget, pathTarget, schemaTarget, secretsTarget,
    settingsTarget, sseTarget, stdioTarget, templateTarget;

inline void require(bool holds, const char *property)
{
    if (!holds)
        qFatal("This does not hold: %s", property);
}

/// Bytes that are no UTF-8 become lone surrogates, which JSON can carry and much of Qt cannot.
inline QString textOf(const QByteArray &bytes)
{
    return QString::fromUtf8(' ' + bytes).sliced(1).replace(QChar::ReplacementCharacter, QChar(0xD800));
}

} // namespace mcpdesk::fuzz

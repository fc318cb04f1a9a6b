#pragma once

#include "app/mcp/Protocol.h"

namespace mcpdesk::mcp {

constexpr qsizetype maxSkillFiles = 4096;
constexpr qsizetype maxFrontmatterBytes = qsizetype{32} * 1024;

/// Whether the server declares the Skills extension, without which its methods are not asked for.
bool offersSkills(const ServerInfo &info);

/// A view of one entry of skills/list or skills/get.
struct Skill {
    json::Value entry;

    QString uri() const { return entry["uri"].toString(); }
    QString name() const { return entry["frontmatter"]["name"].toString(); }
    QString description() const { return entry["frontmatter"]["description"].toString(); }
    /// Its files are generated, so there are no digests to check.
    bool isDynamic() const { return entry["resources"].is("dynamic"); }
    /// SKILL.md first, then the rest of the manifest.
    QStringList files() const;

    /// Checks what resources/read gave for `file` against this entry: size, digest, and SKILL.md's frontmatter.
    Result<> verify(const QString &file, const json::Value &contents) const;
};

} // namespace mcpdesk::mcp

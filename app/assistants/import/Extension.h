#pragma once

#include "app/assistants/import/Entry.h"

/// Servers that come in a folder with a manifest: .mcpb bundles and Claude Code's plugins.
namespace mcpdesk::assistants {

bool isMcpbManifest(const json::Value &document);
/// The server of an unpacked bundle, as it runs on this system.
ListedEntry listMcpbManifest(const json::Value &manifest, const EntryOrigin &origin);

/// What the entries of the plugin in `root` have in common. `manifest` is its plugin.json, if it has one.
ListedEntry pluginContext(const QString &root, const json::Value &manifest, EntryOrigin origin);

} // namespace mcpdesk::assistants

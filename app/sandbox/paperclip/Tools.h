#pragma once

#include "app/sandbox/mcp/Catalog.h"
#include "app/sandbox/mcp/Rpc.h"
#include "app/sandbox/paperclip/Workspace.h"

namespace mcpdesk::sandbox::paperclip {

/// tools/list and tools/call: access checks, and the receipts that make a write safe to repeat.
class Tools {
public:
    Tools(Site &site, Workspace &workspace, const Value &catalog);

    Value list() const;
    Value call(const Call &call);

private:
    struct Receipt {
        Value arguments;
        Value result;
    };

    /// `params` holds the tool's input under `arguments`.
    Value dispatch(const QString &name, const Value &params, const Call &call);
    Value operations(const QString &query) const;
    Value run(const Tool &tool, const Value &arguments, const Grant &grant);
    Value write(const Tool &tool, const Value &arguments, const Call &call);

    Site &m_site;
    Workspace &m_workspace;
    std::vector<Tool> m_tools;
    QHash<QStringList, Receipt> m_receipts;
};

} // namespace mcpdesk::sandbox::paperclip

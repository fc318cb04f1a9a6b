mcpdesk_library(mcp PUBLIC mcpdesk_net mcpdesk_store PRIVATE PkgConfig::yaml)

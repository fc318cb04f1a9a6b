mcpdesk_library(vendors PUBLIC mcpdesk_mcp mcpdesk_auth mcpdesk_schema PRIVATE OpenSSL::Crypto)

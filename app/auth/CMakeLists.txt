mcpdesk_library(auth PUBLIC mcpdesk_store mcpdesk_net PRIVATE mcpdesk_schema OpenSSL::Crypto)

mcpdesk_library(secrets PUBLIC mcpdesk_json PRIVATE qt6keychain)

mcpdesk_library(store PUBLIC mcpdesk_net PRIVATE SQLite::SQLite3)

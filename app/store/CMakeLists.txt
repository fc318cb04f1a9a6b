mcpdesk_library(store PUBLIC mcpdesk_net PRIVATE mcpdesk_schema SQLite::SQLite3)

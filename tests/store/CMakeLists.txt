mcpdesk_tests(store LINK mcpdesk_store SQLite::SQLite3)

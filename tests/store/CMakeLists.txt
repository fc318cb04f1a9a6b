find_package(SQLite3 REQUIRED)
mcpdesk_tests(store LINK mcpdesk_store SQLite::SQLite3)

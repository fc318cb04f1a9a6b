mcpdesk_library(base PUBLIC Qt6::Concurrent)

mcpdesk_library(shell WIDGETS PUBLIC mcpdesk_pages)

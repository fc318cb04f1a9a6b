mcpdesk_library(desk PUBLIC mcpdesk_vendors)

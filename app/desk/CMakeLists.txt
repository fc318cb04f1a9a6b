mcpdesk_library(desk PUBLIC mcpdesk_services)

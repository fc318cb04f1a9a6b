mcpdesk_library(schema PUBLIC mcpdesk_json)

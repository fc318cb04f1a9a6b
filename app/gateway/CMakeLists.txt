mcpdesk_library(gateway PUBLIC mcpdesk_desk)

mcpdesk_library(widgets WIDGETS PUBLIC mcpdesk_theme)

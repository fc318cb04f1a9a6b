mcpdesk_library(forms WIDGETS PUBLIC mcpdesk_viewers)

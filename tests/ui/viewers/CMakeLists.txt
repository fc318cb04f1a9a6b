mcpdesk_tests(viewers WIDGETS LINK mcpdesk_shell)

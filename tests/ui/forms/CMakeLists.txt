mcpdesk_tests(forms WIDGETS LINK mcpdesk_shell)

mcpdesk_tests(docks WIDGETS LINK mcpdesk_shell NEEDS mcpdesk-cli mcpdesk-sandbox)

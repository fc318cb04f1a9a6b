mcpdesk_tests(connections-page WIDGETS LINK mcpdesk_shell NEEDS mcpdesk-sandbox)

mcpdesk_tests(diagnose-page WIDGETS LINK mcpdesk_shell NEEDS mcpdesk-sandbox)

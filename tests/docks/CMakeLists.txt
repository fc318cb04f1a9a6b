mcpdesk_tests(docks WIDGETS LINK mcpdesk_ui NEEDS mcpdesk-cli mcpdesk-sandbox)

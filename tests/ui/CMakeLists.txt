mcpdesk_tests(ui WIDGETS KEYRING LINK mcpdesk_ui NEEDS mcpdesk mcpdesk-cli mcpdesk-sandbox)

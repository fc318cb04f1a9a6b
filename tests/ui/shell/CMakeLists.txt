mcpdesk_tests(shell WIDGETS KEYRING LINK mcpdesk_shell NEEDS mcpdesk mcpdesk-cli mcpdesk-sandbox)

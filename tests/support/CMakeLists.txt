mcpdesk_tests(support KEYRING LINK mcpdesk_support NEEDS mcpdesk-cli mcpdesk-sandbox)

mcpdesk_tests(services KEYRING LINK mcpdesk_desk NEEDS mcpdesk-cli mcpdesk-sandbox)

mcpdesk_tests(vendors KEYRING LINK mcpdesk_desk NEEDS mcpdesk-cli mcpdesk-sandbox)

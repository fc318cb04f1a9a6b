mcpdesk_tests(checks KEYRING LINK mcpdesk_diagnose NEEDS mcpdesk-cli mcpdesk-sandbox)

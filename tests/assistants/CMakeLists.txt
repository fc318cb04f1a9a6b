mcpdesk_tests(assistants KEYRING LINK mcpdesk_diagnose NEEDS mcpdesk-cli)

mcpdesk_tests(auth KEYRING LINK mcpdesk_auth)

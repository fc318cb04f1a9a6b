mcpdesk_tests(secrets KEYRING LINK mcpdesk_secrets)

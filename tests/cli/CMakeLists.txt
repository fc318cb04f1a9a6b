mcpdesk_tests(cli KEYRING NEEDS mcpdesk-cli)

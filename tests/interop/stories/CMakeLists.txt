mcpdesk_tests(interop WIDGETS KEYRING LINK mcpdesk_shell NEEDS mcpdesk-cli)

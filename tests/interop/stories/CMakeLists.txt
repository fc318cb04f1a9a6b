mcpdesk_tests(interop WIDGETS KEYRING LINK mcpdesk_ui NEEDS mcpdesk-cli)

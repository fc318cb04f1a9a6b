mcpdesk_tests(schema LINK mcpdesk_schema NEEDS mcpdesk-cli)

mcpdesk_tests(mcp LINK mcpdesk_mcp)

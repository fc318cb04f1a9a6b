mcpdesk_tests(fuzz LINK mcpdesk_fuzz)

mcpdesk_tests(desk LINK mcpdesk_desk)

mcpdesk_tests(json LINK mcpdesk_json)

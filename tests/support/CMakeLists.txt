mcpdesk_tests(support LINK mcpdesk_support NEEDS mcpdesk-sandbox)

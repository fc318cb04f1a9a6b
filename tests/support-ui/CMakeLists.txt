mcpdesk_tests(support-ui WIDGETS LINK mcpdesk_ui NEEDS mcpdesk-sandbox)

mcpdesk_tests(services-ui WIDGETS LINK mcpdesk_ui NEEDS mcpdesk-sandbox)

mcpdesk_tests(docs NEEDS mcpdesk-cli mcpdesk-sandbox)

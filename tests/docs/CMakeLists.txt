mcpdesk_tests(docs LINK mcpdesk_net NEEDS mcpdesk-cli mcpdesk-sandbox)

mcpdesk_tests(net LINK mcpdesk_net)

mcpdesk_tests(conformance LINK mcpdesk_json NEEDS mcpdesk-conformance)
